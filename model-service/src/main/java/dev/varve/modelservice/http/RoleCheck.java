package dev.varve.modelservice.http;

import dev.varve.model.Keywords;
import dev.varve.modelservice.access.Caller;
import dev.varve.modelservice.access.OidcIssuer;
import dev.varve.modelservice.access.OpenToAll;
import dev.varve.modelservice.access.Person;
import dev.varve.modelservice.access.RequiresRole;
import dev.varve.modelservice.access.Role;
import jakarta.inject.Singleton;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Response;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.TreeSet;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/** Refuses a request whose sender lacks the route's {@link RequiresRole role}, before its body is read. */
@Singleton
class RoleCheck {
    private final Caller caller;
    private final OidcIssuer issuer;

    RoleCheck(Caller caller, OidcIssuer issuer) {
        this.caller = caller;
        this.issuer = issuer;
    }

    @ServerRequestFilter(priority = Priorities.AUTHORIZATION)
    Optional<Response> check(ResourceInfo resource) {
        Method route = resource.getResourceMethod();
        if (route.isAnnotationPresent(OpenToAll.class)) {
            return Optional.empty();
        }
        RequiresRole required = route.getAnnotation(RequiresRole.class);
        Person person = caller.person().orElse(null);
        if (required == null || person == null) {
            return refuse("No role may do this.");
        }
        if (person.has(required.value())) {
            return Optional.empty();
        }
        Role held = person.role();
        return refuse("This needs the role %s, and %s has %s. Ask for %s at the OIDC issuer, then sign in again."
                .formatted(
                        Keywords.of(required.value()),
                        person.name(),
                        held == null ? "no role in Varve" : "the role " + Keywords.of(held),
                        String.join(" or ", new TreeSet<>(issuer.granting(required.value())))));
    }

    private static Optional<Response> refuse(String detail) {
        return Optional.of(ProblemResponses.answer(403, detail).build());
    }
}
