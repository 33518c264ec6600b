// Word Ladder, as LintCode takes it: the number of words in a shortest chain from `start` to `end`
// that changes one letter at a time and passes only through `dict`, or 0.
//
// Method: breadth-first search from both ends, always growing the smaller frontier. A word leaves
// `dict` when it is reached. O(26 n L^2) for n words of L letters.

#include <string>
#include <unordered_set>
#include <utility>
using namespace std;

class Solution {
public:
    int ladderLength(string& start, string& end, unordered_set<string>& dict) {
        if (start == end) return 1;
        dict.erase(start);
        dict.erase(end);
        unordered_set<string> frontier{start}, opposite{end};
        for (int words = 2; !frontier.empty(); ++words) {
            unordered_set<string> reached;
            for (string word : frontier) {
                for (char& letter : word) {
                    const char original = letter;
                    for (letter = 'a'; letter <= 'z'; ++letter) {
                        if (opposite.count(word)) return words;
                        if (dict.erase(word)) reached.insert(word);
                    }
                    letter = original;
                }
            }
            frontier = std::move(reached);
            if (frontier.size() > opposite.size()) frontier.swap(opposite);
        }
        return 0;
    }
};
