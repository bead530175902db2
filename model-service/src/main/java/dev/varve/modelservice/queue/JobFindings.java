package dev.varve.modelservice.queue;

import dev.varve.model.findings.ImportOverlap;
import dev.varve.model.value.ValueText;
import dev.varve.protocol.message.LoadLog;
import java.util.List;
import java.util.stream.Stream;

/**
 * The texts that a job has for users, apart from its error.
 *
 * @param differences for a check, the first thousand rows that differ from staging
 * @param stateWarnings warnings that are shown only while staging says that their cause still exists
 * @param overlaps imports that state the same property, from which warnings are made with the current model
 */
public record JobFindings(
        List<String> differences, List<String> warnings, List<String> stateWarnings, List<ImportOverlap> overlaps) {
    static final JobFindings NONE = new JobFindings(List.of(), List.of(), List.of(), List.of());

    /** A stream never ends, so a job keeps only its latest warnings. */
    private static final int MOST_WARNINGS = 100;

    JobFindings plusWarnings(List<String> more) {
        List<String> all = union(warnings, storable(more));
        List<String> latest = all.subList(Math.max(0, all.size() - MOST_WARNINGS), all.size());
        return new JobFindings(differences, latest, stateWarnings, overlaps);
    }

    /** Adds a load's warnings. A dry run leaves no state to look up later, so it keeps them all as plain warnings. */
    JobFindings plus(LoadLog log, boolean dryRun) {
        if (dryRun) {
            return plusWarnings(log.warnings());
        }
        return new JobFindings(differences, warnings, stateWarnings, union(overlaps, log.overlaps()))
                .plusWarnings(log.warnings().stream()
                        .filter(warning -> !log.stateWarnings().contains(warning))
                        .toList());
    }

    /** Takes what only the log that ends a job has to say. */
    JobFindings endedBy(LoadLog log) {
        return new JobFindings(storable(log.differences()), warnings, storable(log.stateWarnings()), overlaps);
    }

    /** Drops the warnings of an undone job, which were about rows that no longer count. */
    JobFindings undone() {
        return new JobFindings(differences, List.of(), stateWarnings, List.of());
    }

    private static <T> List<T> union(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }

    private static List<String> storable(List<String> texts) {
        return texts.stream().map(ValueText::storable).toList();
    }
}
