package dev.varve.modelservice.monitoring;

import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.CounterMetricFamily;
import io.prometheus.client.GaugeMetricFamily;
import java.util.ArrayList;
import java.util.List;

/** Collects the metrics of one scrape. */
final class MetricFamilies {
    private final List<MetricFamilySamples> all = new ArrayList<>();

    GaugeMetricFamily gauge(String name, String help, String... labels) {
        return add(new GaugeMetricFamily(name, help, List.of(labels)));
    }

    CounterMetricFamily counter(String name, String help, String... labels) {
        return add(new CounterMetricFamily(name, help, List.of(labels)));
    }

    List<MetricFamilySamples> all() {
        return all;
    }

    private <F extends MetricFamilySamples> F add(F family) {
        all.add(family);
        return family;
    }
}
