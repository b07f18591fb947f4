name: measuring-privacy
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Binder reads only "=", and otherwise starts from Python 3.10.
  - python=3.14
  - jinja2>=3.1.4
  - jupyterlab>=4.3.2
  - markdown-it-py>=3.0
  - matplotlib-base>=3.9
  - mdit-py-plugins>=0.4.2
  - nbclient>=0.10
  - nbformat>=5.10
  - numpy>=2.0
  - openpyxl>=3.1.5
  - pandas>=2.2.3
  - pillow>=11
  - pygments>=2.18
  - scipy>=1.14
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - xlsxwriter>=3.2
  # For the tests.
  - hypothesis>=6.115
  - nbval>=0.11
  - pytest>=8.3
  - pytest-xdist>=3.6
  - pyyaml>=6.0.2
  - pip
  - pip:
      - jupyterlab-rise>=0.43.1
      - latex2mathml>=3.77
      - opendp>=0.14
      - python-calamine>=0.12
      - playwright>=1.48
      - --editable .
