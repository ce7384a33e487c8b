
// Shows one picture of one slide at a time. Without this script, the page shows them all.
const slides = [...document.querySelectorAll("section")];
const [back, play, next, place, setting, slider, value] =
  ["back", "play", "next", "place", "setting", "slider", "value"].map(id => document.getElementById(id));
let slide = 0, moment = 0, timer = null;

function momentsOf(section) {
  const figures = [...section.querySelectorAll(".asking, .step")];
  if (figures.length) return figures;
  return section.querySelector(".question").hasChildNodes() ? ["asking", "text"] : ["text"];
}

function show(chosen) {
  const section = slides[slide], moments = momentsOf(section), now = moments[moment];
  const values = [...section.querySelectorAll(".value")], asking = (now.className || now) === "asking";
  slides.forEach(each => each.hidden = each !== section);
  section.querySelectorAll("figure").forEach(figure => figure.hidden = figure !== (values[chosen] || now));
  section.querySelectorAll("h2, .caption").forEach(answer => answer.hidden = asking);
  setting.hidden = asking || !values.length;
  slider.max = values.length - 1;
  slider.value = chosen ?? values.findIndex(figure => figure.classList.contains("own"));
  value.textContent = values[slider.value]?.dataset.label;
  place.textContent = [`${slide + 1} / ${slides.length}`, chosen === undefined && now.dataset?.label].filter(Boolean).join(" · ");
  play.hidden = asking || section.querySelectorAll(".step").length < 2;
  play.textContent = timer ? "Pause" : "Play";
  next.textContent = asking ? "Answer" : "Next";
  back.disabled = !slide && !moment;
  next.disabled = slide === slides.length - 1 && moment === moments.length - 1;
}

function pause() {
  timer = clearInterval(timer);
}

function go(by) {
  pause();
  if (momentsOf(slides[slide])[moment + by]) {
    moment += by;
  } else if (slides[slide + by]) {
    slide += by;
    moment = by > 0 ? 0 : momentsOf(slides[slide]).length - 1;
    scrollTo(0, 0);
  }
  show();
}

play.onclick = () => {
  const moments = momentsOf(slides[slide]);
  if (timer) {
    pause();
  } else {
    if (moment === moments.length - 1) moment = moments.findIndex(figure => figure.className === "step");
    timer = setInterval(() => { if (++moment === moments.length - 1) pause(); show(); }, 800);
  }
  show();
};
back.onclick = () => go(-1);
next.onclick = () => go(1);
slider.oninput = () => { pause(); show(+slider.value); };
onkeydown = event => {
  const by = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
  if (by && event.target !== slider) { event.preventDefault(); go(by); }
};
document.querySelector("nav").hidden = false;
show();
