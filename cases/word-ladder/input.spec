length = 1..40 hidden
start[length] = "a-z"
end[length] = "a-z"
n = 0..500000
dict[n][length] = "a-z"
