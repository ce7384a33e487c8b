name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.x"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os == 'Linux'
        run: bash .ci/run
      - if: runner.os != 'Linux'
        run: python run.py test
        env:
          # Off screen, Qt does not find the fonts of Windows by itself.
          QT_QPA_FONTDIR: ${{ runner.os == 'Windows' && 'C:\Windows\Fonts' || '' }}

  installer:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo apt-get update && sudo apt-get install -y nsis
      - run: python3 run.py installer
      - uses: actions/upload-artifact@v4
        with:
          name: installer
          path: dist/*.exe

  install:
    needs: installer
    runs-on: windows-latest
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: installer
      - run: |
          Start-Process -Wait (Get-Item *.exe).FullName /S
          & "$env:LOCALAPPDATA\Programs\STPR\stpr-runtime\commands\stpr.cmd" plot ripley -o ripley.pdf
