package dev.varve.importworker.stream.drift;

import dev.varve.expression.text.Suggestions;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.model.ColumnUse;
import dev.varve.model.error.Remedy;
import dev.varve.model.value.ValueText;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Warns of the columns that an import reads and that no event has had, as after a typing error. */
public final class UnseenColumns {
    private UnseenColumns() {}

    /** A topic of which no row has been read yet gives no warning. */
    static List<String> warnings(StreamImport streamImport, KnownColumns known) {
        Function<Integer, Set<String>> seen =
                side -> known.names().get(streamImport.topics().get(side));
        return streamImport.columnUses().stream()
                .filter(use -> use.candidates().stream()
                        .noneMatch(candidate -> seen.apply(candidate.side()).isEmpty()))
                .filter(use -> use.candidates().stream()
                        .allMatch(candidate -> isUnseen(candidate, seen.apply(candidate.side()))))
                .map(use -> warning(streamImport, use, seen))
                .distinct()
                .toList();
    }

    /** A nested value counts as seen with its column, until an event lacks it: a null or an empty array shows no mistake. */
    private static boolean isUnseen(ColumnUse.Candidate candidate, Set<String> seen) {
        return !candidate.isAmong(seen)
                && (!candidate.reachesInto(seen) || seen.contains(KnownColumns.lackOf(candidate.name())));
    }

    private static String warning(StreamImport streamImport, ColumnUse use, Function<Integer, Set<String>> seen) {
        ColumnUse.Candidate first = use.candidates().get(0);
        return ValueText.storable("No event of %s has had the column %s, which %s reads.%s Correct the name%s."
                .formatted(
                        streamImport.definition().sideNames().get(first.side()),
                        use.quotedNames(),
                        use.reader(),
                        Suggestions.didYouMean(
                                first.name(),
                                seen.apply(first.side()).stream()
                                        .filter(name -> !KnownColumns.isLack(name))
                                        .sorted()
                                        .toList()),
                        use.property() == null ? "" : " " + Remedy.MAP_OR_OMIT_ONE));
    }
}
