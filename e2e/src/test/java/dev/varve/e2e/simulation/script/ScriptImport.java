package dev.varve.e2e.simulation.script;

import java.util.Locale;

/** The four imports that each entity of a script has, unless it reads entities. */
public enum ScriptImport {
    /** Files with every property. */
    FULL,
    /** Files with only some of the properties. */
    PART,
    /** Files whose rows carry their own time. */
    DATED,
    /** Debezium events. */
    LIVE;

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean delivers(ScriptProperty property) {
        return this != PART || property.partial();
    }
}
