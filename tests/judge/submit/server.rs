//! Local stand-ins for Kattis and DOMjudge, which hold requests to what those sites' own clients send.

use std::sync::{Arc, Mutex};

use serde_json::json;
use tiny_http::{Header, Response, Server};

use crate::support::Sandbox;

pub const SESSION: &str = "EduSiteCookie=c00kie-of-ada";
/// `team:pa55 word`
pub const BASIC: &str = "Basic dGVhbTpwYTU1IHdvcmQ=";

#[derive(Clone)]
pub struct Request {
    /// Such as `POST /login`.
    pub line: String,
    headers: Vec<Header>,
    pub body: String,
    /// How many requests with this line came before.
    pub earlier: usize,
}

#[derive(Clone)]
pub struct Reply {
    /// With 0, there is no reply.
    status: u16,
    headers: Vec<String>,
    body: String,
}

pub struct Site {
    pub url: String,
    server: Arc<Server>,
    requests: Arc<Mutex<Vec<Request>>>,
}

pub fn reply(status: u16, body: impl ToString) -> Reply {
    Reply { status, headers: Vec::new(), body: body.to_string() }
}

impl Reply {
    pub fn with(mut self, header: impl ToString) -> Self {
        self.headers.push(header.to_string());
        self
    }
}

impl Request {
    pub fn header(&self, name: &'static str) -> &str {
        self.headers.iter().find(|header| header.field.equiv(name)).map_or("", |header| header.value.as_str())
    }

    /// The value in a multipart form.
    pub fn field(&self, name: &str) -> String {
        self.part(name).unwrap_or_else(|| panic!("no {name} in {}", self.body)).to_owned()
    }

    fn part(&self, name: &str) -> Option<&str> {
        let boundary = self.header("Content-Type").strip_prefix("multipart/form-data; boundary=")?;
        let parts = self.body.strip_suffix(&format!("--{boundary}--\r\n"))?;
        let start = format!("Content-Disposition: form-data; name=\"{name}\"");
        let part = parts.split(&format!("--{boundary}\r\n")).find(|part| part.starts_with(&start))?;
        part.split_once("\r\n\r\n")?.1.strip_suffix("\r\n")
    }
}

impl Site {
    fn start(answer: impl Fn(&Request) -> Reply + Send + 'static) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let site = Self { url: format!("http://{}", server.server_addr()), server, requests: Arc::default() };
        let (server, log) = (Arc::clone(&site.server), Arc::clone(&site.requests));
        std::thread::spawn(move || {
            let mut unanswered = Vec::new();
            for mut incoming in server.incoming_requests() {
                let line = format!("{} {}", incoming.method(), incoming.url());
                let earlier = log.lock().unwrap().iter().filter(|seen| seen.line == line).count();
                let body = std::io::read_to_string(incoming.as_reader()).unwrap();
                let request = Request { line, headers: incoming.headers().to_vec(), body, earlier };
                let Reply { status, headers, body } = answer(&request);
                log.lock().unwrap().push(request);
                let mut response = Response::from_string(body).with_status_code(status);
                headers.iter().for_each(|header| response.add_header(header.parse::<Header>().unwrap()));
                if status == 0 { unanswered.push(incoming) } else { drop(incoming.respond(response)) }
            }
        });
        site
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    pub fn submissions(&self) -> Vec<Request> {
        self.requests().into_iter().filter(Request::is_submission).collect()
    }

    pub fn write_kattisrc(&self, sandbox: &Sandbox, token: &str) {
        let urls = [("login", "login"), ("submission", "submit"), ("submissions", "submissions")];
        let urls = urls.map(|(key, path)| format!("{key}url: {}/{path}\n", self.url)).concat();
        sandbox
            .write("../home/.kattisrc", format!("[user]\nusername: ada\ntoken: {token}\n\n[kattis]\n{urls}"));
    }
}

impl Request {
    pub fn is_submission(&self) -> bool {
        self.line.starts_with("POST") && self.line != "POST /login"
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

/// A Kattis that accepts, except where `twist` has another reply.
pub fn kattis(twist: impl Fn(&Request) -> Option<Reply> + Send + 'static) -> Site {
    Site::start(move |request| {
        let form = [("submit", "true"), ("submit_ctr", "2"), ("script", "true"), ("tag", "")];
        let row = "<td data-type=\"status\"><i></i>Accepted</td><td data-type=\"cpu\">0.01&nbsp;s</td>";
        twist(request).unwrap_or_else(|| match request.line.as_str() {
            _ if request.header("User-Agent") != "kattis-cli-submit" => reply(400, "unknown client"),
            "POST /login" if request.body == "user=ada&token=t0ken-of-ada&script=true" => {
                reply(200, "Login successful").with(format!("Set-Cookie: {SESSION}; path=/; HttpOnly"))
            }
            _ if request.header("Cookie") != SESSION => reply(403, "Forbidden"),
            "POST /submit" if form.iter().all(|(name, value)| request.part(name) == Some(value)) => {
                reply(200, "Submission received. Submission ID: 77.<br />")
            }
            "GET /submissions/77?json" => {
                let status = if request.earlier == 0 { 5 } else { 16 };
                reply(200, json!({"status_id": status, "testcase_index": 2, "row_html": row}))
            }
            _ => reply(404, "Not found"),
        })
    })
}

/// A DOMjudge that accepts, except where `twist` has another reply.
pub fn domjudge(twist: impl Fn(&Request) -> Option<Reply> + Send + 'static) -> Site {
    Site::start(move |request| {
        let found = match request.line.replace(" /dj/api/contests", " ").as_str() {
            _ if request.header("Authorization") != BASIC => {
                return reply(401, json!({"message": "Unauthorized"}));
            }
            "GET " => json!([{"id": "3", "shortname": "finals", "name": "The Finals"}]),
            "GET /3/problems" => {
                json!([{"id": "10", "label": "A", "name": "Hello"}, {"id": "11", "label": "B", "name": "Sum"}])
            }
            "GET /3/languages" => json!([
                {"id": "cpp", "name": "C++", "extensions": ["cpp", "cc"], "entry_point_required": null},
                {"id": "python3", "name": "Python 3", "extensions": ["py"], "entry_point_required": true},
            ]),
            "POST /3/submissions" => json!({"id": "42", "time": "2026-01-01T10:00:00.000+00:00"}),
            "GET /3/judgements?submission_id=42" if request.earlier == 0 => json!([]),
            "GET /3/judgements?submission_id=42" => {
                json!([{"submission_id": "42", "judgement_type_id": "AC"}])
            }
            _ => return reply(404, json!({"message": "Not found"})),
        };
        twist(request).unwrap_or_else(|| reply(200, found))
    })
}
