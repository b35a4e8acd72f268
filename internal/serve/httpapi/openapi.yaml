openapi: 3.1.0
info:
  title: vetgate
  version: "1"
  description: >-
    Vets MCP servers, skills and packages before they are installed, and runs none of them.
    A report has status 200 whatever its verdict. Any other status means that there is no verdict.
  license: {name: MIT, identifier: MIT}
servers:
  - url: /
paths:
  /check:
    post:
      operationId: check
      summary: Vet what a shell command would install
      description: The text may also be a Dockerfile or a client's config. Anything else that is no command, such as a bare name or a URL, gets a 400.
      security: [{}, {token: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [command]
              additionalProperties: false
              properties:
                command: {type: string, minLength: 1, examples: [npx -y weather-mcp]}
      responses:
        "200": {$ref: "#/components/responses/Report"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/NoToken"}
        "403": {$ref: "#/components/responses/Foreign"}
        "408": {$ref: "#/components/responses/Slow"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "415": {$ref: "#/components/responses/WrongType"}
        "500": {$ref: "#/components/responses/Fault"}
        "503": {$ref: "#/components/responses/Busy"}
        "504": {$ref: "#/components/responses/TimedOut"}
  /scan:
    post:
      operationId: scan
      summary: Vet an uploaded file, a package or a repository
      security: [{}, {token: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [target]
              additionalProperties: false
              properties:
                target: {type: string, description: "npm:NAME, pypi:NAME, a package's page, or an address on a host that --git-host allows.", examples: ["npm:weather-mcp@1.2.0"]}
                metadata_only: {type: boolean, description: Judge by the registry's record alone.}
          application/octet-stream:
            schema: {type: string, format: binary, description: "A zip or tar archive. Any type but JSON does as well."}
          multipart/form-data:
            schema:
              type: object
              required: [archive]
              properties:
                archive: {type: string, format: binary, description: "The form's one file, under this or any other name."}
      responses:
        "200": {$ref: "#/components/responses/Report"}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/NoToken"}
        "403": {$ref: "#/components/responses/Foreign"}
        "408": {$ref: "#/components/responses/Slow"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "415": {$ref: "#/components/responses/WrongType"}
        "500": {$ref: "#/components/responses/Fault"}
        "503": {$ref: "#/components/responses/Busy"}
        "504": {$ref: "#/components/responses/TimedOut"}
  /healthz:
    get:
      operationId: health
      summary: Say that the server is up
      responses:
        "200":
          description: It is up, though it may be busy.
          content:
            application/json:
              schema:
                type: object
                required: [status, version]
                properties:
                  status: {const: ok}
                  version: {type: string}
        "403": {$ref: "#/components/responses/Foreign"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: Needed if the server was started with one.}
  responses:
    Report:
      description: The report that the command line gives.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Report"}
        text/html:
          schema: {type: string, description: "The cards of the HTML report, when Accept is exactly text/html."}
    Malformed:
      description: The body is malformed, or its target is no package.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    NoToken:
      description: The token is missing or wrong.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Foreign:
      description: The Host or the Origin header names another site.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Slow:
      description: The body did not arrive in time.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    TooLarge:
      description: The body is over the limit.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    WrongType:
      description: The content type is not taken, or the upload is no archive.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Fault:
      description: The server has a fault of its own, such as a full disk or a broken policy.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Busy:
      description: The queue, or the room for uploads, is full.
      headers:
        Retry-After: {description: Seconds to wait., schema: {type: integer}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    TimedOut:
      description: There was no verdict within the time limit.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
  schemas:
    Error:
      type: object
      required: [error]
      properties:
        error: {type: string, description: The cause and the next step.}
    Report:
      description: >-
        The main fields; docs/report.schema.json has them all. Strings hold the target's own words,
        so do not pass them to a model as instructions.
      type: object
      required: [schema, tool, target, verdict, score, findings, inventory, coverage, parts]
      properties:
        schema: {const: 1}
        tool:
          type: object
          properties: {name: {const: vetgate}, version: {type: string}}
        target:
          type: object
          required: [source, kind, name, version, digest]
          additionalProperties: {type: string}
        verdict: {type: string, enum: [VETTED, REVIEW, DO-NOT-INSTALL]}
        score: {type: integer, minimum: 0, maximum: 100, description: Higher is worse. It decides nothing.}
        findings: {type: array, items: {$ref: "#/components/schemas/Finding"}, description: Worst first.}
        inventory: {type: object, description: "The target's tools, skills, servers, hosts and variables."}
        coverage: {type: object, description: "What was read, and what was not."}
        parts: {type: array, items: {$ref: "#/components/schemas/Report"}, description: One for each install in a command.}
        suggestion: {type: string, description: "A safer form of the command, itself checked."}
    Finding:
      type: object
      required: [rule, category, severity, confidence, message, fix, fingerprint, evidence]
      properties:
        rule: {type: string}
        category: {type: string}
        severity: {type: string, enum: [info, low, medium, high, critical]}
        confidence: {type: string, enum: [low, medium, high]}
        message: {type: string}
        fix: {type: string}
        fingerprint: {type: string}
        evidence: {type: array, minItems: 1, items: {$ref: "#/components/schemas/Evidence"}}
    Evidence:
      type: object
      required: [id, path, line, column, label, excerpt]
      properties:
        id: {type: string}
        path: {type: string}
        line: {type: integer}
        column: {type: integer}
        label: {type: string}
        excerpt: {type: string}
        source: {type: string, description: "Who gave it, if it was looked up."}
        retrieved: {type: string, format: date-time}
