# MeSH's tree-numbers.tsv, for diseases (C), chemicals (D) and mental disorders (F03). The other branches
# would join headings such as Adult and Aged, which say little about a topic.
- subject: mesh_name
  relation: broader term
  tree: mesh_tree_number
  keep:
    mesh_tree_number: [C*, D*, F03*]

# terms.tsv has names and no triples.
- subject: mesh_name
