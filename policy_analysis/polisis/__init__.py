"""An optional classifier for all of OPP-115's labels, after Polisis (Harkous et al. 2018)."""
