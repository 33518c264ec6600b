// Constellation (TCS CodeVita): read the vowels and `#` marks in a picture of three rows.
//
// Input: n (3 to 100,000), then three rows of n of `#`, `*` and `.`, spaced or not.
// Method: go from left to right, and tell each vowel by where its dots are. O(n).

#include <cstdlib>
#include <iostream>
#include <iterator>
#include <map>
#include <sstream>
#include <string>

// A 3x3 block in octal: a digit for each row, and a bit for each dot.
const std::map<int, char> VOWELS = {{0502, 'A'}, {0000, 'E'}, {0050, 'I'}, {0020, 'O'}, {0220, 'U'}};

[[noreturn]] void fail(const std::string& cause) {
    std::cerr << "error: " << cause << '\n';
    std::exit(EXIT_FAILURE);
}

// All of the input, with a byte-order mark and no-break spaces made plain blanks.
std::string read_input() {
    std::string input(std::istreambuf_iterator<char>(std::cin), {});
    for (const std::string blank : {"\xEF\xBB\xBF", "\xC2\xA0"}) {
        for (size_t at = input.find(blank); at != std::string::npos; at = input.find(blank, at)) {
            input.replace(at, blank.size(), blank.size(), ' ');
        }
    }
    return input;
}

char vowel_at(const std::string (&rows)[3], size_t column) {
    int dots = 0;
    bool whole = column + 3 <= rows[0].size();
    for (const std::string& row : rows) {
        for (char cell : row.substr(column, 3)) {
            dots = dots * 2 + (cell == '.');
            whole = whole && cell != '#';
        }
    }
    if (!whole || !VOWELS.count(dots)) {
        fail("the shape that starts in column " + std::to_string(column + 1) + " is no vowel");
    }
    return VOWELS.at(dots);
}

int main() {
    std::ios::sync_with_stdio(false);
    std::istringstream words(read_input());
    size_t width = 0;
    if (!(words >> width) || width < 3 || width > 100000) {
        fail("the input must start with the column count, from 3 to 100000");
    }
    std::string rows[3], word;
    for (int place = 0; place < 3; ++place) {
        std::string& row = rows[place];
        const std::string name = "row " + std::to_string(place + 1);
        while (row.size() < width && words >> word) row += word;
        if (row.find_first_not_of("#*.") != std::string::npos) {
            fail(name + " holds a character which is not #, * or a dot");
        }
        if (row.size() != width) {
            fail(name + " has length " + std::to_string(row.size()) + ", not " + std::to_string(width));
        }
    }
    if (words >> word) fail("the input goes on after the third row");

    std::string text;
    for (size_t column = 0; column < width; ++column) {
        const std::string cells = {rows[0][column], rows[1][column], rows[2][column]};
        if (cells == "###") {
            text += '#';
        } else if (cells != "...") {
            text += vowel_at(rows, column);
            column += 2;
        }
    }
    std::cout << text << '\n';
}
