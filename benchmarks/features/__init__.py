"""Every feature, through each interface that offers it, at a word, a page and a whole Bible."""
