// Starts Swagger UI on the API's schema.
const reference = document.getElementById("reference");

// For screen readers: no link inside a button, buttons called what they show, and a name for the close button.
const accessible = ({ React }) => ({
  components: { DeepLink: ({ text }) => React.createElement("span", null, text) },
  wrapComponents: {
    Button: (Button) => (props) => React.createElement(Button, { ...props, "aria-label": undefined }),
    CloseIcon: (Icon) => (props) => React.createElement("span", { role: "img", "aria-label": "Dismiss" }, React.createElement(Icon, props)),
  },
});

const spec = await (await fetch(reference.dataset.schema)).json();

// An upload's optional fields start empty. Swagger UI would fill them with made-up values, and send those.
for (const operation of Object.values(spec.paths).flatMap(Object.values)) {
  const name = operation.requestBody?.content["multipart/form-data"]?.schema.$ref.split("/").pop();
  for (const field of Object.values(spec.components.schemas[name]?.properties ?? {})) {
    if (field.$ref || field.allOf) field.example = {};
    else if (field.type === "array") field.example = [];
    else if (!field.enum && field.type !== "boolean") field.example = "";
  }
}

SwaggerUIBundle({
  domNode: reference,
  spec,
  plugins: [accessible],
  filter: true,
  defaultModelsExpandDepth: -1,
  syntaxHighlight: false,
  // By default it calls an online validator.
  validatorUrl: null,
});
