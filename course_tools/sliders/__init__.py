"""Sliders over the library's plots, which `plots.slider` hands on."""
