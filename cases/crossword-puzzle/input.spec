n = 3..21
puzzle[n][n] = "A-Z*"
wordNum = -2^31..-1 | 1..2^31-1
