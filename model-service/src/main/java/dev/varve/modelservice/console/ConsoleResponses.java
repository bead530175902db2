package dev.varve.modelservice.console;

import io.quarkus.qute.TemplateInstance;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.List;

/** The ways in which the console answers. console.js shows a refusal in the form that caused it. */
public final class ConsoleResponses {
    public static final String HTML = MediaType.TEXT_HTML + ";charset=UTF-8";

    private ConsoleResponses() {}

    /** Tells console.js to open a page, and what to announce there. */
    public record Done(String location, String notice, List<String> warnings) {}

    /** A page, or the part of one that the request's target takes. */
    public static Response html(TemplateInstance content) {
        return Response.ok(content.render(), HTML).build();
    }

    /** A question that opens above the page, whatever the request's target was. */
    public static Response dialog(TemplateInstance content) {
        return Response.ok(content.render(), HTML)
                .header("HX-Retarget", "#question")
                .header("HX-Reselect", "dialog")
                .header("HX-Reswap", "innerHTML")
                .build();
    }

    public static Response done(String location, String notice, List<String> warnings) {
        return Response.ok(new Done(location, notice, warnings), MediaType.APPLICATION_JSON_TYPE)
                .build();
    }

    /** The location stays relative, so that it holds behind a proxy. */
    public static Response.ResponseBuilder redirect(String path) {
        return Response.status(Response.Status.SEE_OTHER).header("Location", path);
    }

    /** A page that a form names to go on to; the first page, if it would lead to another site. */
    public static String ownPath(String wanted) {
        return wanted.matches("/(?![/\\\\])\\p{Graph}*") ? wanted : "/";
    }
}
