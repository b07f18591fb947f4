"""What tables and synthetic rows share: a codebook, and the answers that it turns into codes."""
