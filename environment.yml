name: combiner-lab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - ipython>=7.34
  - ipywidgets>=7.7
  - jupyterlab>=4.2
  - matplotlib-base>=3.8
  - nbconvert-core>=7.16.6
  - numpy>=1.26
  - pandas>=2.2
  - pillow>=10.2
  - pip>=23
  - psutil>=5.9
  - tqdm>=4.66
  - pip:
      - -e .[mrjob]  # Also brings anywidget.
