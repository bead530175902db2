package dev.varve.e2e.faults;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The rows that docs/history.md asks for, from what the sources said. It shares no code with the product. A row is
 * {@code id|from|to|deleted|values}, with times in seconds since 1970.
 */
final class FaultOracle {
    private static final long BEGINNING = Instant.parse("1900-01-01T00:00:00Z").getEpochSecond();
    private static final long END = Instant.parse("9999-12-31T00:00:00Z").getEpochSecond();

    private record Version(Instant since, boolean deleted, String values) {}

    private final Map<Integer, List<Version>> histories = new TreeMap<>();

    private FaultOracle() {}

    /** A row's values are the town, the staff and the desks. */
    static FaultOracle ofSites(NavigableMap<Instant, Map<Integer, SiteExports.Site>> exports) {
        FaultOracle oracle = new FaultOracle();
        Map<Integer, SiteExports.Site> known = new HashMap<>();
        exports.forEach((at, export) -> {
            known.putAll(export);
            known.forEach((id, site) -> oracle.observe(
                    id,
                    new Version(
                            at, !export.containsKey(id), site.town() + "|" + site.staff() + "|" + 3 * site.staff())));
        });
        return oracle;
    }

    /** A row's values are the reading, twice that, the tariff, and the start of the site's current version. */
    static FaultOracle ofMeters(Collection<MeterEvents.Change> changes, int tariffScd, FaultOracle sites) {
        Map<Integer, Integer> latestTariff = new HashMap<>();
        changes.forEach(change -> latestTariff.put(change.meter(), change.tariff()));
        FaultOracle oracle = new FaultOracle();
        for (MeterEvents.Change change : changes) {
            int tariff = tariffScd == 1 ? latestTariff.get(change.meter()) : change.tariff();
            String values = "%d|%d|%d|%s"
                    .formatted(
                            change.reading(),
                            2 * change.reading(),
                            tariff,
                            sites.current(MeterEvents.site(change.meter())));
            oracle.observe(change.meter(), new Version(change.at(), change.deleted(), values));
        }
        return oracle;
    }

    List<String> rows() {
        List<String> rows = new ArrayList<>();
        histories.forEach((id, history) -> {
            for (int i = 0; i < history.size(); i++) {
                Version version = history.get(i);
                rows.add("%d|%d|%d|%s|%s"
                        .formatted(
                                id,
                                bound(history, i),
                                bound(history, i + 1),
                                version.deleted() ? "t" : "f",
                                version.values()));
            }
        });
        return rows;
    }

    private String current(int id) {
        List<Version> history = histories.get(id);
        return history == null ? "unknown" : id + "@" + bound(history, history.size() - 1);
    }

    private void observe(int id, Version next) {
        List<Version> history = histories.computeIfAbsent(id, unused -> new ArrayList<>());
        Version open = history.isEmpty() ? null : history.get(history.size() - 1);
        if (open == null || open.deleted() != next.deleted() || !open.values().equals(next.values())) {
            history.add(next);
        }
    }

    private static long bound(List<Version> history, int index) {
        if (index == history.size()) {
            return END;
        }
        return index == 0 ? BEGINNING : history.get(index).since().getEpochSecond();
    }
}
