package dev.varve.model;

import dev.varve.model.error.Refusal;
import java.util.Arrays;
import java.util.Locale;

/** How a model file spells the model's choices. */
public final class Keywords {
    private Keywords() {}

    public static String of(Enum<?> choice) {
        return choice instanceof Scd
                ? choice.name().substring("SCD".length())
                : choice.name().toLowerCase(Locale.ROOT);
    }

    /** The choice that a word spells; {@code what} names it in the refusal. */
    public static <E extends Enum<E>> E choice(String what, String word, Class<E> type) {
        E[] choices = type.getEnumConstants();
        return Arrays.stream(choices)
                .filter(choice -> of(choice).equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> new Refusal("The " + what + " must be one of: "
                        + String.join(
                                ", ", Arrays.stream(choices).map(Keywords::of).toList()) + "."));
    }
}
