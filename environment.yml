# The environment with a prebuilt torch-scatter. From the repository's root:
#   conda env create -f environment.yml
# The solver picks PyTorch's CUDA build where it finds an NVIDIA driver, and the CPU build elsewhere.
name: kg2text
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pytorch>=2.7,<3
  - pytorch_geometric>=2.7,<3
  - pytorch_scatter>=2.1
  - accelerate>=1.6
  - anyascii>=0.3.3
  - defusedxml>=0.7.1
  - filelock>=3.13
  - networkx>=3.2
  - numpy>=1.26
  - openpyxl>=3.1
  - pydantic>=2.7
  - python-dateutil>=2.9
  - pyyaml>=6
  - regex>=2024.4
  - rich>=13.7
  - rouge-score>=0.1.2
  - sacrebleu>=2.4
  - safetensors>=0.4.3
  - scipy>=1.11
  - tokenizers>=0.21,<1
  - typer>=0.16
  # Optional features
  - biopython>=1.84
  - gensim>=4.3.3
  - jieba>=0.42
  - matplotlib-base
  - nltk>=3.9.1
  - pot>=0.9
  - rapidfuzz>=3.9
  - tensorboard
  - transformers>=5.17,<5.40
  # Tests
  - hypothesis
  - datasets
  - pandas
  - pytest
  - selenium
  - pip
  - pip:
      - -e .[rdf]
      - griffelib>=2.5
