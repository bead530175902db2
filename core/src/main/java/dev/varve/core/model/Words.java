package dev.varve.core.model;

import java.util.Locale;

/** How a model file spells the model's choices. */
public final class Words {
    private Words() {}

    public static String of(Enum<?> choice) {
        return choice instanceof Scd
                ? choice.name().substring("SCD".length())
                : choice.name().toLowerCase(Locale.ROOT);
    }
}
