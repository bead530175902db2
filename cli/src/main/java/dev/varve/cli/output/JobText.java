package dev.varve.cli.output;

import dev.varve.model.Keywords;
import dev.varve.model.findings.KeyChanges;
import dev.varve.protocol.api.CorrectedPeriod;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.message.JobState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;

/** Prints jobs for people. */
public final class JobText {
    private static final int KEYS_SHOWN = 50;

    private JobText() {}

    /**
     * Whether the job counts as a success for the exit status. A check that found differences and did not repair them
     * doesn't.
     */
    public static boolean succeeded(Job job) {
        return job.state() == JobState.SUCCEEDED
                && !(job.dryRun() && !job.differences().isEmpty());
    }

    public static void progress(Job job, Terminal terminal) {
        String step = Objects.requireNonNullElse(job.detail(), Keywords.of(job.state()));
        if (job.state() == JobState.WAITING) {
            terminal.waiting("job " + job.id() + ": " + step);
        }
        if (!job.state().ended()) {
            terminal.progress(
                    "job " + job.id() + ": " + step + (job.read() > 0 ? ", " + count(job.read(), "row") : ""),
                    job.progress());
        }
    }

    /** Prints an ended job's warnings and error. With {@code result}, its summary line and findings come first. */
    public static void report(Job job, Terminal terminal, boolean result) {
        if (result) {
            printResult(job, terminal);
        }
        job.warnings().forEach(terminal::warn);
        if (job.rejected() > 0 && !job.dryRun()) {
            terminal.note("`varve rejects " + job.entity() + "` shows the rejected rows.");
        } else if (job.rejected() > 0 && job.kind() == Job.Kind.LOAD) {
            terminal.note("`varve rejects --job " + job.id() + "` shows the rows that would be rejected.");
        }
        String error = job.error();
        if (error != null) {
            terminal.error(error);
        }
    }

    /** Prints all that is known of a job, for {@code varve jobs ID}. */
    public static void describe(Job job, Terminal terminal) {
        printResult(job, terminal);
        terminal.print("  created " + job.createdAt() + " by " + TextTable.oneLine(job.createdBy()));
        if (job.importName() != null) {
            terminal.print("  import " + job.importName() + (job.at() == null ? "" : ", rows as of " + job.at()));
        }
        Job.Settings settings = job.settings();
        if (settings != null) {
            terminal.print("  mode " + Keywords.of(settings.mode()) + (settings.clear() ? ", clear" : "")
                    + (settings.distinct() ? ", distinct" : "") + (settings.force() ? ", forced" : ""));
        }
        CorrectedPeriod correction = job.correction();
        if (correction != null) {
            terminal.print("  key " + HistoryText.key(correction.key()));
            HistoryText.correction(correction, terminal);
        }
        job.warnings().forEach(warning -> terminal.print(Terminal.Colour.YELLOW, "  warning: " + warning));
        if (job.error() != null) {
            terminal.print(Terminal.Colour.RED, "  error: " + job.error());
        }
    }

    public static String what(Job job) {
        String input = switch (job.kind()) {
            case STREAM, PAUSE, RESUME -> job.importName();
            default -> job.file();
        };
        return Keywords.of(job.kind())
                + (job.entity() == null ? "" : " " + job.entity())
                + (job.mirror() == null ? "" : " " + job.mirror())
                + (input == null ? "" : " (" + TextTable.oneLine(input) + ")");
    }

    public static String state(Job job) {
        return Keywords.of(job.state()) + (job.dryRun() && job.kind() != Job.Kind.CHECK ? " (dry run)" : "");
    }

    public static String seconds(Job job) {
        Instant end = job.endedAt();
        return end == null
                ? ""
                : String.format(
                        Locale.ROOT,
                        "%.1f s",
                        Duration.between(job.createdAt(), end).toMillis() / 1000.0);
    }

    public static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    public static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    private static void printResult(Job job, Terminal terminal) {
        Terminal.Colour trouble = job.state() == JobState.FAILED ? Terminal.Colour.RED : Terminal.Colour.YELLOW;
        terminal.print(succeeded(job) ? Terminal.Colour.GREEN : trouble, line(job));
        job.differences().forEach(difference -> terminal.print("  " + TextTable.oneLine(difference)));
        job.removedKeysOfEach().forEach((entity, keys) -> terminal.print("  " + removedKeys(job, entity, keys)));
    }

    private static String line(Job job) {
        List<String> parts = new ArrayList<>(List.of("job " + job.id(), what(job), state(job)));
        if (job.kind() == Job.Kind.RESYNC) {
            Long changed = job.keysChanged();
            parts.add(changed == null ? "" : count(changed, "key") + " changed");
            parts.add(job.state() == JobState.SUCCEEDED ? number(job.read()) + " in the source" : "");
        } else if (job.state() != JobState.FAILED && job.state() != JobState.CANCELLED) {
            parts.add(keyCounts(job));
            parts.add(counts(job));
        }
        parts.add(Objects.requireNonNullElse(job.detail(), ""));
        parts.add(seconds(job));
        parts.removeIf(String::isEmpty);
        return String.join("  ", parts);
    }

    /** Empty where keys were not counted, and where a job that reads no rows has written none. */
    private static String keyCounts(Job job) {
        Long added = job.keysAdded();
        Long changed = job.keysChanged();
        Long deleted = job.keysDeleted();
        if (added == null
                || changed == null
                || deleted == null
                || onlyChecks(job)
                || (added + changed + deleted == 0 && !reads(job))) {
            return "";
        }
        return count(added, "key") + " added, " + number(changed) + " changed, " + number(deleted) + " deleted";
    }

    private static boolean onlyChecks(Job job) {
        return job.kind() == Job.Kind.CHECK && job.dryRun();
    }

    private static boolean reads(Job job) {
        return job.kind() == Job.Kind.LOAD || job.kind() == Job.Kind.ADOPT || job.kind() == Job.Kind.STREAM;
    }

    private static String counts(Job job) {
        if (onlyChecks(job)) {
            long wrong = job.inserted() + job.updated() + job.removed();
            return !job.state().ended()
                    ? ""
                    : job.differences().isEmpty()
                            ? "no differences"
                            : count(Math.max(wrong, job.differences().size()), "difference");
        }
        if (job.kind() == Job.Kind.MIRROR) {
            Long lag = job.lag();
            return lag == null ? "" : count(lag, "change") + " behind";
        }
        boolean reads = reads(job);
        StringJoiner counts = new StringJoiner(", ", "rows: ", "")
                .setEmptyValue(
                        job.detail() == null
                                        && job.state().ended()
                                        && !job.kind().migrates()
                                ? "no rows changed"
                                : "");
        add(counts, job.read(), "read", reads);
        add(counts, job.rejected(), "rejected", false);
        add(counts, job.skipped(), "of other tables skipped", false);
        add(counts, job.inserted(), "inserted", reads);
        add(counts, job.updated(), "updated", reads);
        add(counts, job.removed(), "removed", false);
        add(counts, job.repaired(), "repaired in other entities", false);
        add(counts, job.unresolved(), job.unresolved() == 1 ? "unresolved reference" : "unresolved references", false);
        add(counts, Objects.requireNonNullElse(job.lag(), 0L), "behind", false);
        return counts.toString();
    }

    private static void add(StringJoiner counts, long number, String what, boolean always) {
        if (always || number > 0) {
            counts.add(number(number) + " " + what);
        }
    }

    /**
     * A job knows how many keys it removed from its own entity. Of another entity it knows only the keys that it lists.
     */
    private static String removedKeys(Job job, String entity, List<Long> keys) {
        List<String> shown =
                keys.stream().limit(KEYS_SHOWN).map(String::valueOf).toList();
        boolean own = entity.equals(job.entity());
        long more = (own ? job.removed() : keys.size()) - shown.size();
        String atLeast = !own && keys.size() == KeyChanges.MOST_LISTED ? "at least " : "";
        return (job.dryRun() ? "would remove" : "removed") + " the surrogate keys " + String.join(", ", shown)
                + (more > 0 ? " and " + atLeast + number(more) + " more" : "")
                + " of " + entity
                + (more > 0 ? " (`varve jobs " + job.id() + " --json` lists up to 1,000)" : "");
    }
}
