# This checks and shrinks inputs. They come from gen.py, since large random boards are too hard.
rows = 0..200
columns = 1..200 hidden
board[rows][columns] = "A-Z!-~À-ÿ"
word[0..40000] = "A-Z!-~À-ÿ"
