package dev.varve.cli.output;

import dev.varve.protocol.api.CorrectedPeriod;
import dev.varve.protocol.api.History;
import dev.varve.protocol.api.History.Origin.Kind;
import dev.varve.protocol.api.NamedVersion;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints a key's history piece by piece: its head, and then each version followed by its amendments. */
public final class HistoryText {
    private final Terminal terminal;
    private History.@Nullable Version before;
    private History.@Nullable Origin lastAmended;

    public HistoryText(Terminal terminal) {
        this.terminal = terminal;
    }

    public void head(History history) {
        terminal.print(
                history.entity() + " " + key(history.key()) + ": " + JobText.count(history.versionCount(), "version"));
        for (CorrectedPeriod correction : history.corrections()) {
            terminal.print("");
            terminal.print(
                    Terminal.Colour.BOLD,
                    "corrected by " + TextTable.oneLine(correction.createdBy()) + " in job " + correction.job()
                            + ", at " + correction.createdAt().truncatedTo(ChronoUnit.SECONDS));
            correction(correction, terminal);
        }
    }

    static String key(Map<String, String> parts) {
        StringJoiner key = new StringJoiner(", ");
        parts.forEach((name, value) -> key.add(name + " = " + TextTable.value(value)));
        return key.toString();
    }

    /** Prints a correction's period, values and reason. */
    static void correction(CorrectedPeriod correction, Terminal terminal) {
        terminal.print("  from " + correction.from() + " to " + correction.to());
        correction.values().forEach((name, value) -> terminal.print("  = " + name + ": " + TextTable.value(value)));
        if (correction.reason() != null) {
            terminal.print("  reason: " + TextTable.oneLine(correction.reason()));
        }
    }

    public void version(History.Version version) {
        History.Version previous = before;
        String validity = version.validFrom() == null ? "" : "  " + version.validFrom() + " to " + version.validTo();
        terminal.print("");
        terminal.print(
                Terminal.Colour.BOLD,
                "sk " + version.surrogateKey() + validity + (version.future() ? "  (in the future)" : ""));
        terminal.print("  " + cause(version));
        if (version.deleted()) {
            terminal.print(
                    Terminal.Colour.RED,
                    "  - deleted" + (version.filtered() ? ": its row stopped passing the import's filter" : ""));
        } else if (previous != null && previous.deleted()) {
            terminal.print(Terminal.Colour.GREEN, "  + returned");
        }
        if (previous == null) {
            for (String name : version.values().keySet()) {
                terminal.print(
                        Terminal.Colour.GREEN, "  + " + name + ": " + value(version, name) + credit(version, name));
            }
        } else {
            for (String name : version.changed()) {
                terminal.print(
                        Terminal.Colour.YELLOW,
                        "  ~ " + name + ": " + value(previous, name) + " -> " + value(version, name)
                                + credit(version, name));
            }
        }
        before = version;
        lastAmended = null;
    }

    public void amendment(History.Amendment amendment) {
        if (!amendment.origin().equals(lastAmended)) {
            terminal.print("  amended " + place(amendment.origin()));
        }
        lastAmended = amendment.origin();
        String after = TextTable.value(amendment.after());
        if (amendment.beforeOrigin() == null) {
            terminal.print(Terminal.Colour.GREEN, "    + " + amendment.property() + ": " + after + "  (filled in)");
        } else {
            terminal.print(
                    Terminal.Colour.YELLOW,
                    "    ~ " + amendment.property() + ": " + TextTable.value(amendment.before()) + " -> " + after
                            + "  (overwritten)");
        }
    }

    private static String cause(History.Version version) {
        History.Origin origin = version.origin();
        if (origin == null) {
            return "started by a new version of a parent";
        }
        if (origin.kind() == Kind.CORRECTION || origin.kind() == Kind.CORRECTION_END) {
            return "started by " + origin.description() + ", job " + origin.job();
        }
        return (version.validFrom() == null ? "last observed " : "observed ") + place(origin);
    }

    /** A reference is followed by its parent's key and name. */
    private static String value(History.Version version, String name) {
        String value = TextTable.value(version.values().get(name));
        NamedVersion parent = version.parents().get(name);
        if (parent == null) {
            return value;
        }
        if (parent.unknownMember()) {
            return value + " (the unknown member)";
        }
        return value + " (key " + parent.key().stream().map(TextTable::value).collect(Collectors.joining(", "))
                + (parent.name() == null ? "" : ": " + TextTable.value(parent.name())) + ")";
    }

    /** Where the value came from, unless that is the observation at the head of its version. */
    private static String credit(History.Version version, String name) {
        History.Origin origin = version.valueOrigins().get(name);
        if (origin == null) {
            return version.parents().containsKey(name) ? "" : "  (not stated)";
        }
        History.Origin head = version.origin();
        if (origin.equals(head)) {
            return "";
        }
        if (origin.kind() == Kind.CORRECTION) {
            return "  (corrected in job " + origin.job() + ")";
        }
        String description = origin.description();
        boolean sameObservation = head != null
                && head.observedAt().equals(origin.observedAt())
                && Objects.equals(head.job(), origin.job());
        return description != null && sameObservation
                ? "  (" + TextTable.oneLine(description) + ")"
                : "  (stated " + place(origin) + ")";
    }

    private static String place(History.Origin origin) {
        StringJoiner text = new StringJoiner(", ");
        text.add(origin.observedAt());
        add(text, "job ", origin.job());
        add(text, "", origin.description());
        add(text, "", origin.file());
        add(text, "line ", origin.line());
        add(text, "topic ", origin.topic());
        add(text, "partition ", origin.partition());
        add(text, "offset ", origin.offset());
        return text.toString();
    }

    private static void add(StringJoiner text, String label, @Nullable Object value) {
        if (value != null) {
            text.add(label + TextTable.oneLine(value.toString()));
        }
    }
}
