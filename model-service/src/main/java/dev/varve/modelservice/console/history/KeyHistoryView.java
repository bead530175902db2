package dev.varve.modelservice.console.history;

import dev.varve.model.value.Times;
import dev.varve.modelservice.console.DisplayFormats;
import dev.varve.modelservice.console.ValueGrid;
import dev.varve.protocol.api.History;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A key's versions as its page shows them: a list, and a timeline of bands.
 *
 * @param shownVersions the versions on this page, newest first
 * @param earlier how many older versions are left out
 * @param begin the label of the timeline's left end, as {@code end} is of its right end
 */
public record KeyHistoryView(
        List<ShownVersion> shownVersions, int earlier, List<Band> bands, String begin, String end) {
    static final int PAGE = 100;

    /** The share of the timeline that all bands divide equally, so that a short one can still be hit. */
    private static final double EQUAL_SHARE = 0.25;

    /**
     * One version.
     *
     * @param future whether it starts, or its key is first seen, after now
     * @param lasted null for the last version, and for one that holds from the beginning of time
     */
    public record ShownVersion(
            int number,
            History.Version version,
            String what,
            boolean last,
            boolean future,
            boolean current,
            @Nullable String lasted,
            List<Value> changes,
            List<Value> values) {}

    /** {@code before} is null in the first version. */
    public record Value(String name, ValueGrid.@Nullable Cell before, ValueGrid.Cell now) {}

    /** A version's place on the timeline, in percent. */
    public record Band(int number, String x, String width, String middle, String label, boolean deleted) {}

    /** The page of versions that ends with that number. */
    static KeyHistoryView of(History history, int upTo, Instant now) {
        List<History.Version> versions = history.versions();
        int end = Math.max(1, Math.min(upTo, versions.size()));
        int start = Math.max(0, end - PAGE);
        List<ShownVersion> shownVersions = new ArrayList<>();
        for (int i = start; i < end; i++) {
            shownVersions.add(shown(versions, i, Times.micros(now)));
        }
        boolean timed = versions.get(0).validFrom() != null && shownVersions.size() > 1;
        List<Band> bands = timed ? bands(shownVersions, Times.micros(now)) : List.of();
        String begin = timed ? Times.text(starts(shownVersions).get(0)) : "";
        Collections.reverse(shownVersions);
        return new KeyHistoryView(
                shownVersions,
                start,
                bands,
                begin,
                end < versions.size()
                        ? String.valueOf(versions.get(end).validFrom())
                        : shownVersions.get(0).future() ? "" : "now");
    }

    private static ShownVersion shown(List<History.Version> versions, int index, long now) {
        History.Version version = versions.get(index);
        History.Version before = index == 0 ? null : versions.get(index - 1);
        boolean last = index == versions.size() - 1;
        List<Value> values = new ArrayList<>();
        version.values()
                .forEach((name, value) -> values.add(new Value(
                        name,
                        before == null
                                ? null
                                : ValueGrid.Cell.of(before.values().get(name)),
                        ValueGrid.Cell.of(value))));
        String what = version.deleted()
                ? "Deleted"
                : before == null ? "First seen" : before.deleted() ? "Came back" : "Changed";
        String from = version.validFrom();
        String to = version.validTo();
        String lasted = last || before == null || from == null || to == null
                ? null
                : DisplayFormats.span(
                        Duration.between(Times.instant(Times.micros(from)), Times.instant(Times.micros(to))));
        History.Origin origin = version.origin();
        boolean future =
                from != null && Times.micros(before == null && origin != null ? origin.observedAt() : from) > now;
        return new ShownVersion(
                index + 1,
                version.withValues(Map.of()), // the values may be large, and the cells hold all that is shown
                what,
                last,
                future,
                !future && !version.deleted() && (to == null || now < Times.micros(to)),
                lasted,
                values.stream()
                        .filter(value -> version.changed().contains(value.name()))
                        .toList(),
                values);
    }

    private static List<Band> bands(List<ShownVersion> shownVersions, long now) {
        List<Long> edges = starts(shownVersions);
        long lastStart = edges.get(edges.size() - 1);
        // The open end is cut short, or an old key's changes would all shrink to the left.
        edges.add(lastStart + Math.max(1, Math.min(now - lastStart, (lastStart - edges.get(0)) / 3)));
        double whole = edges.get(shownVersions.size()) - edges.get(0);
        List<Band> bands = new ArrayList<>();
        double x = 0;
        for (int i = 0; i < shownVersions.size(); i++) {
            double width =
                    EQUAL_SHARE / shownVersions.size() + (1 - EQUAL_SHARE) * (edges.get(i + 1) - edges.get(i)) / whole;
            ShownVersion shown = shownVersions.get(i);
            bands.add(new Band(
                    shown.number(),
                    percent(x),
                    percent(width),
                    percent(x + width / 2),
                    label(shown, edges.get(i), width),
                    shown.version().deleted()));
            x += width;
        }
        return bands;
    }

    /** The first version is valid from 1900, so on the timeline it starts when it was observed. */
    private static List<Long> starts(List<ShownVersion> shownVersions) {
        List<Long> starts = new ArrayList<>();
        shownVersions.forEach(
                shown -> starts.add(Times.micros(String.valueOf(shown.version().validFrom()))));
        History.Origin origin = shownVersions.get(0).version().origin();
        if (starts.get(0) == Times.BEGIN) {
            starts.set(0, origin == null ? starts.get(1) : Math.min(starts.get(1), Times.micros(origin.observedAt())));
        }
        return starts;
    }

    /** As much as fits in a band of that width. */
    private static String label(ShownVersion shown, long start, double width) {
        if (width < 0.03) {
            return "";
        }
        return "v" + shown.number() + (width < 0.14 ? "" : " · " + StringUtils.substringBefore(Times.text(start), ' '));
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, "%.2f%%", share * 100);
    }
}
