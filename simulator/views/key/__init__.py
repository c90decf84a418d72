"""One key's story: its layout and captions, and the figure and GIF that draw it."""
