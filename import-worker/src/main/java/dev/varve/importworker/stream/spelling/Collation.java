package dev.varve.importworker.stream.spelling;

import dev.varve.events.cell.Cell;
import org.jspecify.annotations.Nullable;

/** Which texts a source holds equal. It goes by the weight that the source itself gave for each character. */
public final class Collation {
    /** Weights are listed for Unicode's basic plane. */
    public static final int CHARACTERS = 1 << 16;

    /** Where the list has the weight of all other characters, if the collation holds them all equal. */
    public static final int SUPPLEMENTARY = Character.MIN_SURROGATE;

    public static final Collation EXACT = new Collation(null, false);

    private final @Nullable String @Nullable [] weights;
    private final boolean padSpace;

    /** A character without a weight equals only itself, and one with an empty weight is ignored. */
    public Collation(@Nullable String @Nullable [] weights, boolean padSpace) {
        this.weights = weights;
        this.padSpace = padSpace;
    }

    /** The same text for all texts that are equal. */
    public String key(String text) {
        String compared = padSpace ? Cell.withoutPadding(text) : text;
        @Nullable String[] known = weights;
        if (known == null) {
            return compared;
        }
        StringBuilder key = new StringBuilder();
        compared.codePoints().forEach(character -> {
            String weight = known[character < CHARACTERS ? character : SUPPLEMENTARY];
            key.append(weight == null ? "<" + character + ">" : weight);
        });
        return key.toString();
    }
}
