package dev.varve.model.error;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A piece of advice that names a flag, a command or a key of the model file, for which the console has a control. A message
 * always holds the command's wording, since a job's error is stored once for all its readers. The console then shows its
 * own in that place. Each {@code %s} stands for one word, such as a slug or a job's number, or between
 * double quotes for any text.
 */
public enum Remedy {
    FORCE("add --force", "tick Force"),
    DISTINCT("--distinct drops equal ones", "Distinct drops equal ones"),
    MERGE_OR_NO_CLEAR("Use --mode merge, or --no-clear", "Choose the mode merge, or untick Clear"),
    GIVE_TIME("give its time with --at", "type the time of the data"),
    BAD_TIME("--at: ", "Time of the data: "),
    BAD_TIME_IN_NAME("--at name", "Time of the data from the file's name"),
    BAD_START("--from: ", "From: "),
    BAD_END("--to: ", "Until: "),
    GIVE_END("give its end with --to", "type its end under Until"),
    ALL_TIME("--from 1900-01-01 --to 9999-12-31", "From 1900-01-01 and Until 9999-12-31"),
    NO_END("--to 9999-12-31", "Until 9999-12-31"),
    NAME_CORRECTED("Give --set PROPERTY=VALUE or --unset PROPERTY", "Choose a property to correct"),
    UNSET("--unset %s gives null", "\"Set to null\" gives %s null"),
    GIVE_JOINED_FILE("Give that file with --with %s=FILE", "Choose the joined file for %s"),

    REJECT_BAD_ROWS("set `bad_rows: reject` in the import", "edit the import and let \"A bad row\" be rejected"),
    MAP_OR_OMIT(
            "An import's `mappings` name the column of a property, and `omit` lists those that it lacks",
            "In an import's editor, each property can be mapped to a column, or omitted"),
    MAP_OR_OMIT_ONE(
            "in the import's `mappings`, or list the property under `omit`", "in its mapping, or omit the property"),
    MAP_EXACTLY("name the one exactly in `mappings`", "name the one exactly in the import's editor"),
    DATE_FORMAT("`date_format: \"%s\"`", "the date format %s"),
    DECIMAL_MARK("`decimal: \"%s\"`", "the decimal mark \"%s\""),
    DATE_FORMAT_SETTING("The source's `date_format`", "The source's date format"),
    OTHER_DATE_FORM("`date_format` can name another form", "a source's date format can name another form"),
    IN_SOURCE("under `files` in the import's source", Remedy.IN_SOURCES),
    SET_ENCODING("set `encoding` in its source", "set the encoding " + Remedy.IN_SOURCES),
    SET_UTF_16("set `encoding: UTF-16LE` in its source", "set the encoding UTF-16LE " + Remedy.IN_SOURCES),
    NAME_SHEET("Name one with `sheet` in its source", "Name one " + Remedy.IN_SOURCES),
    TIME_READS("`time` reads the column", "\"Column that dates each row\" names the column"),
    SET_KEY(
            "Add 'key: true' to the properties that tell its rows apart",
            "Choose \"Set as business key\" in the menu of each property that tells its rows apart"),
    MARK_KEY("Mark the key with `key: true`", "Choose \"Set as business key\" in a property's menu"),
    SET_SLUG("Add a slug, as in 'slug: customer'", "Fill in its slug, such as customer"),
    SET_ROLE("a role of its own, as in 'role: parent'", "a role of its own, such as parent"),
    KEEP_RENAMED("write 'was: %s' to keep that history", "rename %s with Edit instead, to keep that history"),

    READ_REJECTS("`varve rejects %s` says why", "the rejected rows of %s say why"),
    LIST_BAD_ROWS("`varve rejects --job %s` lists them", "they can be read from the page of job %s"),
    LIST_WARNED_ROWS("`varve rejects --job %s --warned` lists them", "they can be read from the page of job %s"),
    SEE_RULE_ERRORS("see cls.%s.", "they can be read from the job's page."),
    PAUSED("Paused until `varve resume %s`.", "What arrives meanwhile waits until it is resumed."),
    RESUME_AFTER_FAILURE("run `varve resume` for the entity", "press Resume on the stream's page"),
    TAKE_BACK_PAUSE("`varve resume %s` takes it back", "Resume on the page of each stream of %s takes it back"),
    TAKE_BACK_RESUME(
            "`varve pause %s` halts the streams again", "Pause on the page of each stream of %s halts it again"),
    WATCH_JOB("`varve jobs %s` shows how it ends", "The page of job %s shows how it ends"),
    RESUME("run `varve resume %s`", "press Resume on the page of the stream of %s"),
    SKIP_LOST("run `varve resume %s --skip-lost`", "press \"Skip lost events\" on the page of the stream of %s"),
    RETRY("`varve retry %s`", "\"Retry rejected rows\" for %s"),
    UNDO("`varve undo %s`", "Undo on the page of job %s"),
    CANCEL("`varve cancel %s`", "\"Cancel the job\" on the page of job %s"),
    REPAIR_MIRROR("`varve mirror check %s --repair`", "Check, with Repair ticked, for the mirror %s"),
    LIST_MIRRORS("`varve mirror list`", "the page Mirrors"),
    LIST_JOBS("`varve jobs` lists them", "The queue lists them"),
    FIRST_MODEL(
            "`varve init FILE` writes one, and `varve apply` applies it",
            "\"Add new\" on the page Model begins an entity");

    /** Also true of a draft and of the implicit import, which have no source yet. */
    private static final String IN_SOURCES =
            "in a source of files on the page Sources, and read the file with that source";

    private final String forCommand;
    private final String forConsole;

    @SuppressWarnings("ImmutableEnumChecker") // A Pattern is immutable.
    private final Pattern inMessage;

    Remedy(String forCommand, String forConsole) {
        this.forCommand = forCommand;
        this.forConsole = forConsole;
        this.inMessage = Pattern.compile(Pattern.quote(forCommand)
                .replace("\"%s\"", "\"\\E([^\"`]+)\\Q\"")
                .replace("%s", "\\E([^`'=\\s]+)\\Q"));
    }

    /** The message with each remedy in the console's words. */
    public static String inConsole(String message) {
        String reworded = message;
        for (Remedy remedy : values()) {
            reworded = remedy.inMessage
                    .matcher(reworded)
                    .replaceAll(found -> Matcher.quoteReplacement(
                            found.groupCount() == 0 ? remedy.forConsole : remedy.forConsole.formatted(found.group(1))));
        }
        return reworded;
    }

    /** The command's wording, with that word in it. */
    public String of(Object word) {
        return forCommand.formatted(word);
    }

    /** The command's wording, of a remedy that takes no word. */
    @Override
    public String toString() {
        return forCommand;
    }
}
