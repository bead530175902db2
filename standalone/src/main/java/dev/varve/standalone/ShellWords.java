package dev.varve.standalone;

/** Quotes the words of commands that a user is to copy into a shell. */
final class ShellWords {
    private ShellWords() {}

    static String quote(Object word) {
        String text = word.toString();
        return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
