"""What comes with STPR, in teaching order. Each is resources/KIND/ID.stpr."""

LESSONS = {
    "bayes-decisions": "Bayes decisions",
    "non-bayesian-tasks": "Neyman–Pearson, minimax and Wald",
    "andersons-task": "Anderson's task",
    "estimation": "Estimating a Gaussian",
    "minimax-estimate": "Minimax against maximum likelihood",
    "neighbours": "Histograms, Parzen windows and neighbours",
    "logistic-regression": "Logistic regression",
    "perceptron-to-svm": "From the Perceptron to Kozinec to the SVM",
    "soft-margin": "Soft margin and kernels",
    "overfitting": "Polynomial degree and overfitting",
    "paper-experiment": "The paper's experiment",
    "boosting": "AdaBoost",
    "neural-networks": "Neural networks",
    "clustering": "k-means",
    "em-mixtures": "EM, and how it fails",
    "conditional-independence": "The conditionally independent model",
    "pca-and-lda": "Principal components and Fisher's axes",
    "kernel-components": "Kernel PCA",
    "trees-and-forests": "Trees and forests",
    "reading-digits": "Laboratory: reading digits",
}
FIGURES = {
    "bishop-1-24": "Bishop 1.24–1.27: errors, rejection and posteriors",
    "bishop-2-12": "Bishop 2.12: a mean's posterior",
    "bishop-2-24": "Bishop 2.24–2.26: three density estimates",
    "bishop-4-4": "Bishop 4.4–4.5: least squares against logistic regression",
    "bishop-4-6": "Bishop 4.6: Fisher's histograms",
    "bishop-4-7": "Bishop 4.7: the Perceptron's steps",
    "bishop-4-12": "Bishop 4.12: input and feature space",
    "bishop-5-4": "Bishop 5.4: hidden units",
    "bishop-9-1": "Bishop 9.1 and 9.8: k-means and EM",
    "bishop-12-2": "Bishop 12.2 and 12.7: PCA against Fisher",
    "bishop-12-17": "Bishop 12.17: kernel components",
    "bishop-14-2": "Bishop 14.2: AdaBoost",
    "bishop-14-5": "Bishop 14.5–14.6: a tree and its regions",
    "esl-2-1": "ESL 2.1–2.5 and 13.4: nearest neighbours",
    "esl-11-4": "ESL 11.4: weight decay",
    "esl-12-2": "ESL 12.2–12.3: support vector machines",
    "esl-12-4": "ESL 12.4: losses",
    "esl-15-11": "ESL 15.11: a forest against 3-NN",
    "murphy-10-5": "Murphy 10.5: the logistic loss surface",
    "james-9-5": "James and others 9.5: one point swings a hard margin",
}
EXERCISES = {
    "approach-bayes": "Approach the Bayes error",
    "fool-the-gaussians": "Fool the Gaussian classifier",
    "choose-k": "Choose k",
    "slow-perceptron": "Keep the Perceptron busy",
    "write-kozinec": "Write Kozinec's algorithm",
    "few-support-vectors": "Few support vectors",
    "all-support-vectors": "Make every point a support vector",
    "tame-the-polynomial": "Tame the polynomial",
    "solve-the-spirals": "Solve the spirals",
    "slow-k-means": "Keep k-means busy",
    "prune-the-tree": "Prune the tree",
    "two-features": "Two features of thirteen",
}

KINDS = {"lessons": LESSONS, "figures": FIGURES, "exercises": EXERCISES}
#: For each id, its folder.
COURSE = {id: kind for kind, titles in KINDS.items() for id in titles}
