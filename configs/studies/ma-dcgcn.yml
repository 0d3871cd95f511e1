# Tables 4 and 5 of the MA-DCGCN paper. `paper` is its F1 on the whole of NYT.
corpus: nyt-small
parts: [strings, configs/nyt-small.cfg]
steps: 400
n_test_texts: 2000
metric: strings
rows:
  full: {title: Full model, paper: 79.4, seeds: 3, break_down: true}
  no-characters: {title: No character embedding, paper: 78.1, model: {char_width: 0}}
  no-context: {title: No context embedding, paper: 77.8, model: {use_context: false}}
  no-bigcn: {title: No Bi-GCN, paper: 77.6, model: {n_bigcn_layers: 0}}
  no-attention: {title: No multi-head attention, paper: 76.9, model: {use_attention: false}}
  no-dense: {title: No dense connections, paper: 78.2, model: {use_dense: false}}
  one-phase-1: {title: "One phase, 1 layer", paper: 76.8, model: {n_phases: 1, n_bigcn_layers: 1}}
  one-phase-2: {title: "One phase, 2 layers", paper: 77.6, model: {n_phases: 1}}
  one-phase-3: {title: "One phase, 3 layers", paper: 77.3, model: {n_phases: 1, n_bigcn_layers: 3}}
  dense-2: {title: 2 dense layers, paper: 79.1, model: {n_dense_layers: 2}}
  dense-4: {title: 4 dense layers, paper: 79.3, model: {n_dense_layers: 4}}
  three-phases: {title: Three phases, paper: 79.3, model: {n_phases: 3}}
  float32: {title: Trained in float32, parts: [configs/float32.cfg]}
  no-graph: {title: No graph, model: {n_phases: 1, n_bigcn_layers: 0}}
