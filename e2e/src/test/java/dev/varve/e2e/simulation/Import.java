package dev.varve.e2e.simulation;

import java.util.Locale;

/** Every entity has these imports. */
enum Import {
    /** Files with every property. */
    FULL,
    /** Files with some. */
    PART,
    /** Files whose rows carry their own time. */
    DATED,
    /** Debezium events. */
    LIVE;

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    boolean delivers(Property property) {
        return this != PART || property.partial();
    }
}
