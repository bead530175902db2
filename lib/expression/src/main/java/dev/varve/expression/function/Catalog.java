package dev.varve.expression.function;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Every function of the language. */
public final class Catalog {
    private static final List<Member> MEMBERS = Stream.of(
                    TextFunctions.MEMBERS,
                    SearchFunctions.MEMBERS,
                    ValueFunctions.MEMBERS,
                    NumberFunctions.MEMBERS,
                    DateFunctions.MEMBERS)
            .flatMap(List::stream)
            .toList();

    private Catalog() {}

    /** In the order of the reference. */
    public static List<Member> members() {
        return MEMBERS;
    }

    public static Optional<Member> find(String name) {
        return MEMBERS.stream().filter(member -> member.name().equals(name)).findFirst();
    }
}
