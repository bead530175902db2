package dev.varve.importworker.stream.intake;

import dev.varve.mapping.row.SourceInput;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells a filter's input that a row has never stated, which is null, from one that it may have stated while the stream did
 * not read that column, which is unknown. Such gaps come from adding or changing a filter.
 *
 * <p>It does so by notes among the inputs that {@link LeftOutInputs} stores for each event. A note's name is that of an
 * input with a suffix.
 *
 * @param inputs those of the present filter
 */
record FilterInputGaps(List<SourceInput> inputs) {
    /** The stream looked for the input in this event, which left it out. */
    private static final String LEFT_OUT = " (left out)";

    /** No earlier event of the row has stated the input, other than those that are stored. Later events inherit this. */
    private static final String NEVER_STATED = " (never stated)";

    /** Notes which of the inputs with those names the event doesn't state. */
    static void noteLeftOut(Map<String, @Nullable String> event, List<String> names) {
        names.stream().filter(name -> !event.containsKey(name)).forEach(name -> event.put(name + LEFT_OUT, null));
    }

    boolean leavesOutAny(Map<String, @Nullable String> event) {
        return inputs.stream().anyMatch(input -> has(event, input, LEFT_OUT));
    }

    /** For an event before which nothing of its row is missing. */
    void noteNeverStated(Map<String, @Nullable String> event) {
        inputs.stream()
                .filter(input -> has(event, input, LEFT_OUT))
                .forEach(input -> event.put(input.name() + NEVER_STATED, null));
    }

    static void carryNeverStated(Map<String, @Nullable String> event, Map<String, @Nullable String> row) {
        event.keySet().stream().filter(name -> name.endsWith(NEVER_STATED)).forEach(name -> row.put(name, null));
    }

    /** Drops what the row holds of each input that was not looked for in the event, since the event may have changed it. */
    void forgetUnread(Map<String, @Nullable String> event, Map<String, @Nullable String> row) {
        inputs.stream()
                .filter(input -> !input.isIn(event) && !has(event, input, LEFT_OUT))
                .flatMap(SourceInput::storedNames)
                .forEach(name -> {
                    row.remove(name);
                    row.remove(name + NEVER_STATED);
                });
    }

    /** Whether the row has a value for the input, or is known to have none. */
    static boolean isKnown(SourceInput input, Map<String, @Nullable String> row) {
        return input.isIn(row) || has(row, input, NEVER_STATED);
    }

    static Map<String, @Nullable String> withoutNotes(Map<String, @Nullable String> event) {
        Map<String, @Nullable String> stated = new HashMap<>(event);
        stated.keySet().removeIf(name -> name.endsWith(LEFT_OUT) || name.endsWith(NEVER_STATED));
        return stated;
    }

    private static boolean has(Map<String, @Nullable String> values, SourceInput input, String note) {
        return input.storedNames().anyMatch(name -> values.containsKey(name + note));
    }
}
