package dev.varve.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.model.error.Refusal;
import dev.varve.model.json.Json;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Where Varve runs, and the token for it. {@code origin} says where the two came from, for error messages. */
public record ServerAddress(String url, String token, String origin) {

    public static ServerAddress find(Map<String, String> environment) {
        Optional<String> url = variable(environment, "VARVE_URL");
        Optional<String> token = variable(environment, "VARVE_TOKEN");
        if (url.isPresent()) {
            // The local token is never sent to an address that came from elsewhere.
            return checked(
                    url.get(),
                    token.orElseThrow(
                            () -> new Refusal("VARVE_URL is set, but VARVE_TOKEN is not. Set both, or neither.")),
                    "VARVE_URL and VARVE_TOKEN");
        }
        Path file = dataFolder(environment).resolve("connection.json");
        try {
            JsonNode written = Json.MAPPER.readTree(Files.readString(file));
            return checked(written.path("url").asText(), written.path("token").asText(), file.toString());
        } catch (NoSuchFileException e) {
            throw new ServerUnreachable(
                    "Varve is not running: there is no " + file + ". Start it with `varve up`. To reach"
                            + " another one, set VARVE_DATA to its data folder, or set VARVE_URL and VARVE_TOKEN.");
        } catch (IOException e) {
            throw new ServerUnreachable(file + " can't be read. Run the command as the user who runs `varve up`, or set"
                    + " VARVE_URL and VARVE_TOKEN.");
        }
    }

    @Override
    public String toString() {
        return url + " (from " + origin + ")";
    }

    private static ServerAddress checked(String url, String token, String origin) {
        if (!token.matches("[ -~]+")) {
            throw new Refusal("The token from " + origin + " must be one line of ASCII text.");
        }
        try {
            URI address = new URI(url);
            if (address.getRawAuthority() != null
                    && String.valueOf(address.getScheme()).matches("https?")) {
                return new ServerAddress(url.replaceAll("/+$", ""), token, origin);
            }
        } catch (URISyntaxException e) {
            // Refused below, like any other text that is no address.
        }
        throw new Refusal("'" + url + "', from " + origin + ", is no address such as http://127.0.0.1:8080.");
    }

    /** Where {@code varve up} keeps its data by default, and so where the other commands look for it. */
    public static Path dataFolder(Map<String, String> environment) {
        String home = variable(environment, "HOME").orElse(System.getProperty("user.home"));
        return variable(environment, "VARVE_DATA")
                .map(Path::of)
                .or(() -> variable(environment, "XDG_DATA_HOME").map(folder -> Path.of(folder, "varve")))
                .orElse(Path.of(home, ".local", "share", "varve"));
    }

    private static Optional<String> variable(Map<String, String> environment, String name) {
        return Optional.ofNullable(environment.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }
}
