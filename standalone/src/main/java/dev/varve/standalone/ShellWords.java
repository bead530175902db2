package dev.varve.standalone;

/** Words for commands that a user is to copy. */
public final class ShellWords {
    private ShellWords() {}

    public static String quote(Object word) {
        String text = word.toString();
        return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
