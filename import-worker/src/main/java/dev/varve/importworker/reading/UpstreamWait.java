package dev.varve.importworker.reading;

import java.util.HashMap;
import java.util.Map;

/**
 * Keeps a reading import from catching up while an import that feeds its inputs has yet to do so. It would otherwise join
 * one input's new state with another's old one, which can give rows that were never true and cost versions their surrogate
 * keys. One instance serves one import.
 */
final class UpstreamWait {
    /** An import that is still behind after this many catch-ups follows a busy stream, and may never be done. */
    private static final int MOST_CATCH_UPS = 3;

    /** By import id, its revision when it was first seen behind. Each catch-up raises that. */
    private final Map<Integer, Long> firstSeen = new HashMap<>();

    /** Takes the revisions of the upstream imports that are behind now, by their ids. */
    boolean isOver(Map<Integer, Long> behind) {
        behind.forEach(firstSeen::putIfAbsent);
        boolean over = behind.entrySet().stream()
                .allMatch(upstream ->
                        upstream.getValue() - firstSeen.getOrDefault(upstream.getKey(), 0L) >= MOST_CATCH_UPS);
        if (over) {
            firstSeen.clear();
        }
        return over;
    }
}
