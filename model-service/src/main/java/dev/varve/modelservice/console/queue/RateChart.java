package dev.varve.modelservice.console.queue;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** A stream's events in each minute as SVG bars, in a box that is 100 units high and 10 wide for each minute. */
public record RateChart(List<Bar> bars, long peak, long total) {
    private static final int HEIGHT = 100;
    private static final int STEP = 10;

    /** The least height of a bar, so that a minute with a single event is visible. */
    private static final int LOWEST = 4;

    public record Bar(int x, long y, long height, long events, int minutesAgo) {}

    static RateChart of(List<Long> rate) {
        long peak = Collections.max(rate);
        List<Bar> bars = IntStream.range(0, rate.size())
                .filter(minute -> rate.get(minute) > 0)
                .mapToObj(minute -> {
                    long height = Math.max(LOWEST, HEIGHT * rate.get(minute) / peak);
                    return new Bar(minute * STEP, HEIGHT - height, height, rate.get(minute), rate.size() - 1 - minute);
                })
                .toList();
        return new RateChart(
                bars, peak, rate.stream().mapToLong(Long::longValue).sum());
    }
}
