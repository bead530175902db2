package dev.varve.expression.function;

import static dev.varve.expression.function.Member.method;
import static dev.varve.expression.function.Parameter.required;

import dev.varve.expression.function.Parameter.Kind;
import dev.varve.expression.kernel.Texts;
import java.util.List;

/** The functions that look for something in a text. */
final class SearchFunctions {
    private static final Parameter PAT = required("pat", Kind.TEXT);

    static final List<Member> MEMBERS = List.of(
            method(Receiver.TEXT, "str.replace", PAT, required("repl", Kind.TEXT))
                    .about("Replaces literal text.")
                    .gives(
                            Type.TEXT,
                            call -> call.receiver()
                                    .kernel()
                                    .grow((text, room) -> Texts.replace(
                                            text, call.text("pat"), call.text("repl"), Integer.MAX_VALUE, room))),
            method(Receiver.TEXT, "str.split", PAT)
                    .about("Splits at literal text.")
                    .gives(
                            Type.LIST,
                            call -> call.mapText(text -> Texts.split(text, call.text("pat"), text.length()))));

    private SearchFunctions() {}
}
