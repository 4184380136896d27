# The reference environment. The stored references were recorded with these versions.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - libblas=*=*openblas
  - r-base=4.5.2
  - r-caret=7.0_1
  - r-doparallel=1.0.17
  - r-earth=5.3.5
  - r-gbm=2.2.3
  - r-kernlab=0.9_33
  - r-mass=7.3_66
  - r-randomforest=4.7_1.2
  # What users' scripts commonly load, so that `pyref verify` can run them.
  - r-caretensemble=4.0.1
  - r-corrplot
  - r-cubist=0.6.0
  - r-data.table
  - r-ggcorrplot
  - r-glmnet=4.1_10
  - r-gridextra
  - r-islr
  - r-knitr
  - r-metrics
  - r-mlbench
  - r-pacman
  - r-skimr
  - r-tidyverse
  - rpy2=3.6.8
  - octave=10.3.0
  - pytorch-cpu=2.13.0
  - pip:
      - oct2py==6.1.1
