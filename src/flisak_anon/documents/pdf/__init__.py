"""PDF: every page is rendered, read, painted over and written into a new file.

Start reading at `reader`. `pages`, `glyphs`, `drawings`, `analysis` and `painting` call PDFium, and
run only in the process that `worker` starts.
"""
