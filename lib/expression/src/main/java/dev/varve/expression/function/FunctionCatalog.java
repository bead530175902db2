package dev.varve.expression.function;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Every function of the language. */
public final class FunctionCatalog {
    private static final List<FunctionDefinition> MEMBERS = Stream.of(
                    TextFunctions.MEMBERS,
                    SearchFunctions.MEMBERS,
                    ValueFunctions.MEMBERS,
                    NumberFunctions.MEMBERS,
                    DateFunctions.MEMBERS)
            .flatMap(List::stream)
            .toList();

    private FunctionCatalog() {}

    /** In the order of the reference. */
    public static List<FunctionDefinition> members() {
        return MEMBERS;
    }

    public static Optional<FunctionDefinition> find(String name) {
        return MEMBERS.stream().filter(member -> member.name().equals(name)).findFirst();
    }
}
