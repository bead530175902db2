package dev.varve.modelservice.access;

import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Named;
import jakarta.inject.Singleton;
import java.util.Optional;

/**
 * The person who sent the request that is being served. A template asks for it as <code>{inject:caller.admin}</code>.
 */
@Named
@Singleton
public class Caller {
    private static final String KEY = Person.class.getName();

    private final RoutingContext request;

    Caller(RoutingContext request) {
        this.request = request;
    }

    /** Records who sent the request. A gate calls this once it has checked that. */
    public static void admit(RoutingContext request, Person person) {
        request.put(KEY, person);
    }

    public Optional<Person> person() {
        return Optional.ofNullable(request.get(KEY));
    }

    public String name() {
        return person().orElseThrow().name();
    }

    public boolean isViewer() {
        return has(Role.VIEWER);
    }

    public boolean isOperator() {
        return has(Role.OPERATOR);
    }

    public boolean isAdmin() {
        return has(Role.ADMIN);
    }

    private boolean has(Role role) {
        return person().filter(person -> person.has(role)).isPresent();
    }
}
