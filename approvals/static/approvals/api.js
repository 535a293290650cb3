const { schema, csrf } = document.getElementById("docs").dataset;

SwaggerUIBundle({
  dom_id: "#docs",
  url: schema,
  validatorUrl: null, // or it would send the schema to a third party
  requestInterceptor: (request) => ({ ...request, headers: { ...request.headers, "X-CSRFToken": csrf } }),
});
