package dev.varve.protocol.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Map;

/** An import that reads the file of that name, and for each alias a joined one. */
public record FileImport(
        String entity, @JsonProperty("import") String name, String file, Map<String, String> joined) {}
