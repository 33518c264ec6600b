/**
 * Crossword Puzzle, as TopCoder takes it: the word at a clue's number, across if the number is
 * positive and down if it is negative, in a square grid of 3 to 21 rows.
 *
 * <p>Method: number the squares in reading order until the clue's is reached. O(squares).
 */
public class CrosswordPuzzle {
    private static final String NOT_FOUND = "not found";

    private String[] grid;

    public String getAnswer(String[] puzzle, int wordNum) {
        grid = puzzle;
        int number = 0;
        for (int row = 0; row < grid.length; row++) {
            for (int column = 0; column < grid[row].length(); column++) {
                String across = wordFrom(row, column, 0, 1);
                String down = wordFrom(row, column, 1, 0);
                if (across.equals(NOT_FOUND) && down.equals(NOT_FOUND)) continue;
                number++;
                if (wordNum == number) return across;
                if (wordNum == -number) return down;
            }
        }
        return NOT_FOUND;
    }

    /** The word that starts at a square and goes on in the given steps. */
    private String wordFrom(int row, int column, int rowStep, int columnStep) {
        if (isLetter(row - rowStep, column - columnStep)) return NOT_FOUND;
        StringBuilder word = new StringBuilder();
        for (; isLetter(row, column); row += rowStep, column += columnStep) {
            word.append(grid[row].charAt(column));
        }
        return word.length() >= 2 ? word.toString() : NOT_FOUND;
    }

    private boolean isLetter(int row, int column) {
        return row >= 0 && row < grid.length && column >= 0 && column < grid[row].length()
                && grid[row].charAt(column) != '*';
    }
}
