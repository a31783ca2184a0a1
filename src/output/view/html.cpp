#include "output/view/html.hpp"

#include "input/digest.hpp"
#include "lostrow/model/text.hpp"
#include "model/built_in_files.hpp"
#include "output/report/document.hpp"

#include <kainjow/mustache.hpp>
#include <openssl/evp.h>
#include <zlib.h>

namespace lostrow::output::view {
namespace {

std::string in_base64(std::string_view bytes) {
    std::string text((bytes.size() + 2) / 3 * 4, '\0');
    EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), reinterpret_cast<const unsigned char*>(bytes.data()),
                    static_cast<int>(bytes.size()));
    return text;
}

std::string deflated(std::string_view bytes) {
    uLongf size = compressBound(bytes.size());
    std::string packed(size, '\0');
    if (compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
                 bytes.size()) != Z_OK) {
        throw std::bad_alloc();
    }
    packed.resize(size);
    return packed;
}

/// How a content security policy names the one script or style sheet that may run.
std::string policy_source(std::string_view code) {
    input::Digest hash;
    hash.add(code);
    return "'sha256-" + in_base64(*from_hex(hash.finish())) + "'";
}

} // namespace

std::string page_html(std::string_view title, std::string_view content) {
    const std::string style(built_in_file("src/output/view/page/page.css"));
    const std::string library(built_in_file("third_party/d3.js"));
    std::string script;
    for (const Resource& file : built_in_files("src/output/view/page", ".js")) {
        script += file.text;
    }
    kainjow::mustache::data fields;
    fields.set("title", report::html_text(title));
    fields.set("style", style);
    fields.set("style_source", policy_source(style));
    fields.set("library", library);
    fields.set("script", script);
    fields.set("script_sources", policy_source(library) + " " + policy_source(script));
    fields.set("content", in_base64(deflated(content)));
    return kainjow::mustache::mustache(std::string(built_in_file("src/output/view/page/page.html.mustache")))
        .render(fields);
}

} // namespace lostrow::output::view
