;;; Opens a file under the set-up of docs/editors.md, applies the first fix, and prints what it saw as JSON.
(require 'lsp-mode)
(load (getenv "SETUP"))
(setq lsp-auto-guess-root t
      lsp-restart 'ignore
      lsp-response-timeout 120
      lsp-enable-snippet nil
      lsp-diagnostics-provider :none
      lsp-completion-provider :none)
(add-to-list 'auto-mode-alist '("\\.cu\\'" . c++-mode))

(defun diagnostics-here ()
  (gethash (buffer-file-name) (lsp-diagnostics)))

(defun wait-for (test)
  (with-timeout (120 (error "No answer from the server"))
    (while (not (funcall test))
      (accept-process-output nil 0.05))))

(find-file (getenv "SOURCE"))
(lsp)
(wait-for #'diagnostics-here)
(let* ((diagnostic (car (diagnostics-here)))
       (start (lsp-get (lsp-get diagnostic :range) :start)))
  (goto-char (lsp--position-to-point start))
  (lsp-execute-code-action (seq-first (lsp-code-actions-at-point)))
  (princ (json-encode `((code . ,(lsp-get diagnostic :code)) (text . ,(buffer-string))))))
