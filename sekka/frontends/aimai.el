;;; aimai.el --- Modeless, forgiving Japanese input with Sekka  -*- lexical-binding: t; coding: utf-8 -*-

;; SPDX-License-Identifier: GPL-3.0-or-later
;; Package-Requires: ((emacs "27.1"))

;;; Commentary:

;; Turn on `aimai-mode', type romaji, and press C-j.  Romaji is ordinary
;; buffer text until then.  Which part of it is converted, and what each key
;; does to a conversion, is left to a session in `sekka serve'; this file
;; passes the keys and draws the output.

;;; Code:

(require 'cl-lib)
(require 'json)
(require 'seq)
(require 'subr-x)

(defgroup aimai nil
  "Modeless Japanese input with Sekka."
  :group 'i18n)

(defconst aimai--directory (file-name-directory (or load-file-name default-directory)))

(defcustom aimai-command nil
  "The server's program and arguments.
If nil, the sekka that was installed with this file is used, or else
the one on variable `exec-path'."
  :type '(repeat string))

(defcustom aimai-timeout 2.0
  "Seconds to wait for an answer."
  :type 'number)

(defcustom aimai-start-timeout 60
  "Seconds that a new server may stay silent before it is replaced.
The first start builds the dictionary store."
  :type 'number)

(defcustom aimai-preview nil
  "Whether to show, while you type, what converting would give."
  :type 'boolean)

(defcustom aimai-private nil
  "Whether to learn and keep nothing of what is converted.
Set it locally in a buffer that holds secrets."
  :type 'boolean
  :safe (lambda (value) (eq value t)))

(defcustom aimai-emacs-keys '("return" "backspace" "escape")
  "Keys of Sekka's that keep their Emacs meaning during a conversion."
  :type '(repeat string))

(defface aimai-focus '((t :inherit highlight))
  "The segment whose candidates are shown, where there are several.")

(defface aimai-preview '((t :inherit shadow))
  "What converting would give.")

(defface aimai-candidate '((t :inherit underline))
  "The candidate in the buffer, until it is accepted.")

(defface aimai-guess '((t :inherit (warning underline)))
  "A candidate for which the input had to be corrected.")

;;;; The server

(defvar aimai--process nil)
(defvar aimai--last-id 0)

(defun aimai--command ()
  "The server's program and arguments."
  (or aimai-command
      (let (found)
        (locate-dominating-file
         aimai--directory
         (lambda (directory)
           (setq found (seq-find #'file-regular-p
                                 (mapcar (lambda (name) (expand-file-name name directory))
                                         '("bin/sekka" ".venv/bin/sekka" "Scripts/sekka.exe"))))))
        (list (or found "sekka") "serve"))))

(defun aimai--receive (process output)
  "Take the complete lines in OUTPUT from PROCESS."
  (let ((lines (split-string (concat (process-get process 'partial) output) "\n")))
    (process-put process 'partial (car (last lines)))
    (dolist (line (butlast lines))
      (let* ((json-array-type 'list) (json-object-type 'alist) (json-key-type 'symbol)
             (json-false nil) (json-null nil)
             (response (ignore-errors (json-read-from-string line))))
        (when (and (consp response) (assq 'jsonrpc response))
          (process-put process 'answered t)
          (cond ((eql (alist-get 'id response) (process-get process 'awaited))
                 (process-put process 'response response))
                ((alist-get 'error response)
                 (message "aimai: %s" (alist-get 'message (alist-get 'error response)))))
          (when-let* ((waiting (assq (alist-get 'id response) (process-get process 'callbacks))))
            (process-put process 'callbacks (delq waiting (process-get process 'callbacks)))
            (when-let* ((result (alist-get 'result response)))
              (funcall (cdr waiting) result))))))))

(defun aimai--log ()
  "The buffer for the server's standard error."
  (get-buffer-create " *aimai server*"))

(defun aimai--server ()
  "A live server process, started if need be."
  (unless (process-live-p aimai--process)
    (let ((default-directory temporary-file-directory)
          (errors (make-pipe-process :name "aimai errors" :buffer (aimai--log) :coding 'utf-8
                                     :noquery t :sentinel #'ignore)))
      (with-current-buffer (aimai--log) (erase-buffer))
      (condition-case failure
          (setq aimai--process
                (make-process :name "aimai" :command (aimai--command) :connection-type 'pipe
                              :coding 'utf-8-unix :noquery t :stderr errors
                              :filter #'aimai--receive :sentinel #'ignore))
        (file-error
         (delete-process errors)
         (user-error "aimai: cannot start the server (%s); set `aimai-command'"
                     (error-message-string failure))))
      (process-put aimai--process 'started (float-time))))
  aimai--process)

(defun aimai--wait (process)
  "Wait until PROCESS answers or ends, or `aimai-timeout' passes."
  (let ((deadline (+ (float-time) aimai-timeout)))
    (while (and (not (process-get process 'response)) (process-live-p process)
                (< (float-time) deadline))
      (accept-process-output process 0.05))))

(defun aimai--send (method params &optional callback)
  "Send a request for METHOD with PARAMS, and return the server process.
CALLBACK gets the result when it comes."
  (let ((process (aimai--server))
        (json-encoding-pretty-print nil)
        (json-false :json-false))
    (cl-incf aimai--last-id)
    (when callback
      (process-put process 'callbacks
                   (cons (cons aimai--last-id callback) (process-get process 'callbacks))))
    (ignore-errors              ; a server that died is noticed while waiting
      (process-send-string
       process (concat (json-encode `((jsonrpc . "2.0") (id . ,aimai--last-id)
                                      (method . ,method) (params . ,params)))
                       "\n")))
    process))

(defun aimai--call (method params &optional last-try)
  "Return the result of METHOD with PARAMS, or signal a `user-error'.
Unless this is the LAST-TRY, a server that dies is started again."
  (let ((process (aimai--send method params)))
    (process-put process 'awaited aimai--last-id)
    (process-put process 'response nil)
    (aimai--wait process)
    (let ((response (process-get process 'response)))
      (cond ((alist-get 'error response)
             (user-error "aimai: %s" (alist-get 'message (alist-get 'error response))))
            (response (alist-get 'result response))
            ((not (process-live-p process))
             (if (not last-try)
                 (aimai--call method params t)
               (accept-process-output nil 0.05)
               (user-error "aimai: the server stopped. %s"
                           (with-current-buffer (aimai--log)
                             (or (car (last (split-string (buffer-string) "\n" t))) "")))))
            ((and (not (process-get process 'answered))
                  (< (- (float-time) (process-get process 'started)) aimai-start-timeout))
             (user-error "aimai: the server is still starting; try again in a few seconds"))
            (t (delete-process process)
               (user-error "aimai: the server did not answer, and will be restarted"))))))

;;;; A buffer's session

(defun aimai--session ()
  "The parameter that names this buffer's session."
  `(session . ,(number-to-string (sxhash-eq (current-buffer)))))

(defun aimai--press-params (params)
  "PARAMS, and what every press from this buffer has."
  `(,(aimai--session) (private . ,(if aimai-private t :json-false)) ,@params))

(defun aimai--press (params)
  "The session's output for PARAMS."
  (aimai--call "press" (aimai--press-params params)))

(defun aimai--report (output)
  "Show the message in OUTPUT, if it has one."
  (let-alist output
    (unless (string-empty-p .message)
      (message "aimai: %s" .message))))

(defun aimai--tell (action)
  "Have the session perform ACTION, without waiting for it."
  (when (process-live-p aimai--process)
    (aimai--send "press" (aimai--press-params `((action . ,action))) #'aimai--report)))

(defun aimai--end-private-session ()
  "End this buffer's session if it is private.  The server drops others by itself."
  (when (and aimai-private (process-live-p aimai--process))
    (aimai--send "end_session" (list (aimai--session)))))

(cl-defstruct (aimai--conversion (:constructor aimai--make-conversion) (:copier nil))
  original overlay changes faces listed)

(cl-defstruct (aimai--commit (:constructor aimai--make-commit) (:copier nil))
  original text end)

(defvar-local aimai--current nil
  "The conversion that has not been accepted yet.")

(defvar-local aimai--last-commit nil
  "The conversion that was accepted last.")

(defconst aimai--reach 1100
  "Characters before point that are sent: the longest romaji, and its context.")

(defun aimai--text (start end)
  "The text from START to END, without the raw bytes that JSON cannot hold."
  (concat (mapcar (lambda (character) (if (> character #x10ffff) ?\s character))
                  (buffer-substring-no-properties start end))))

(defun aimai--last-commit-end ()
  "Where the last commit ends, if it still stands there."
  (when aimai--last-commit
    (let* ((text (aimai--commit-text aimai--last-commit))
           (end (marker-position (aimai--commit-end aimai--last-commit)))
           (start (- end (length text))))
      (and (<= (point-min) start end (point-max))
           (equal text (buffer-substring-no-properties start end))
           end))))

(defun aimai--find-writable-start (limit)
  "Return the start of the writable text that ends at point, at least LIMIT."
  (if (and (> (point) limit) (get-char-property (1- (point)) 'read-only))
      (point)
    (previous-single-char-property-change (point) 'read-only nil limit)))

(defun aimai--surroundings ()
  "The parameters that give the session the line around point.
What was accepted last is context, even where it ends in letters,
and so is read-only text."
  (let* ((start (max (line-beginning-position) (- (point) aimai--reach)))
         (committed (aimai--last-commit-end))
         (typed (aimai--find-writable-start
                 (if (and committed (<= start committed (point))) committed start))))
    `((before . ,(aimai--text start typed))
      (adopt . ,(aimai--text typed (point)))
      (after . ,(aimai--text (point) (min (line-end-position) (+ (point) 64)))))))

;;;; Drawing a conversion

(defvar aimai--echo (lambda (text) (let ((message-log-max nil)) (message "%s" text)))
  "The function that shows the line of candidates.")

(defun aimai--replace (text)
  "Put TEXT in the place of the conversion, all of which stays one undo step."
  (let* ((overlay (aimai--conversion-overlay aimai--current))
         (start (overlay-start overlay))
         (end (overlay-end overlay))
         (differs (compare-strings text nil nil (buffer-substring start end) nil nil))
         (same (if (eq differs t) (length text) (1- (abs differs)))))
    (mapc #'delete-overlay (aimai--conversion-faces aimai--current))
    (goto-char end)
    (insert (substring text same))
    (delete-region (+ start same) end)
    (move-overlay overlay start (point))
    (undo-amalgamate-change-group (aimai--conversion-changes aimai--current))))

(defun aimai--label (choice detailed)
  "How CHOICE looks in the echo area.  If DETAILED, with its reading and note."
  (let-alist choice
    (if (not detailed)
        (concat .text (and .guess "?"))
      (concat "[" .text (and .guess (concat "? " .reading))
              (and (> (length .annotation) 0) (concat "; " .annotation)) "]"))))

(defun aimai--candidate-line (output)
  "The candidates in OUTPUT, then the guesses among its other segments."
  (let-alist output
    (string-join
     (append
      (and .listed (list (format "%d/%d" (+ .page_start .selected 1) .total)))
      (cl-loop for choice in .candidates for index from 0
               for label = (aimai--label choice (= index .selected))
               collect (concat (and .listed (format "%d:" (1+ index)))
                               (if (= index .selected) (propertize label 'face 'highlight) label)))
      (cl-loop for choice in .segments for index from 0
               when (and (alist-get 'guess choice) (/= index .focus))
               collect (propertize (aimai--label choice t) 'face 'aimai-guess)))
     " ")))

(defun aimai--mark-segments (segments focus)
  "Give SEGMENTS their faces, and number FOCUS its own.  Return the overlays."
  (let ((end (overlay-start (aimai--conversion-overlay aimai--current))))
    (cl-loop for segment in segments for index from 0
             for overlay = (make-overlay end (cl-incf end (length (alist-get 'text segment))))
             do (overlay-put overlay 'face
                             (append (and (= index focus) (cdr segments) '(aimai-focus))
                                     (cond ((alist-get 'guess segment) '(aimai-guess))
                                           ((> (length (alist-get 'reading segment)) 0)
                                            '(aimai-candidate)))))
             collect overlay)))

(defun aimai--draw (output)
  "Bring the conversion up to date with OUTPUT."
  (let-alist output
    (cond (.segments
           (aimai--replace .preedit)
           (setf (aimai--conversion-faces aimai--current) (aimai--mark-segments .segments .focus)
                 (aimai--conversion-listed aimai--current) .listed)
           (funcall aimai--echo (aimai--candidate-line output)))
          ((not (string-empty-p .commit)) (aimai--close t))
          (t (when .consumed (aimai--replace .preedit)) ; else a new server knows nothing of it
             (aimai--close nil))))
  (aimai--report output))

;;;; The course of a conversion

(defun aimai--begin (action)
  "Perform ACTION on the text before point.  Return whether it applied."
  (barf-if-buffer-read-only)
  (aimai--ask-for-keys)
  (let* ((end (point-marker))
         (surroundings (aimai--surroundings))
         (sent (concat (alist-get 'before surroundings) (alist-get 'adopt surroundings)))
         (output (aimai--press `((action . ,action) ,@surroundings)))
         (start (- end (alist-get 'delete output))))
    (when (and (alist-get 'segments output) (>= start (point-min))
               ;; A timer or a process may have changed the buffer during the wait.
               (string-suffix-p (aimai--text (max start (- end (length sent))) end) sent))
      (undo-boundary)
      (setq aimai--current (aimai--make-conversion
                            :original (buffer-substring start end)
                            :overlay (make-overlay start end) :changes (prepare-change-group)))
      (add-hook 'pre-command-hook #'aimai--before-command nil t)
      (aimai--draw output))
    (unless aimai--current
      (aimai--tell "cancel")
      (unless (string-empty-p (alist-get 'message output))
        (user-error "aimai: %s" (alist-get 'message output))))
    aimai--current))

(defun aimai--close (accepted)
  "Leave the conversion's text as it is, and remember it if it was ACCEPTED."
  (let ((overlay (aimai--conversion-overlay aimai--current)))
    (when (and accepted (overlay-buffer overlay))
      (setq aimai--last-commit
            (aimai--make-commit
             :original (and (not aimai-private) (aimai--conversion-original aimai--current))
             :text (buffer-substring-no-properties (overlay-start overlay) (overlay-end overlay))
             :end (copy-marker (overlay-end overlay)))))
    (mapc #'delete-overlay (cons overlay (aimai--conversion-faces aimai--current))))
  (setq aimai--current nil)
  (remove-hook 'pre-command-hook #'aimai--before-command t))

(defun aimai--end (accepted)
  "End the conversion, and let the session learn from it if it was ACCEPTED."
  (when aimai--current
    (aimai--close accepted)
    (aimai--tell (if accepted "accept" "reset"))))

(defun aimai--named-p (command pattern)
  "Whether the name of COMMAND matches PATTERN."
  (and (symbolp command) (string-match-p pattern (symbol-name command))))

(defconst aimai--erasing "backward-\\(delete\\|kill\\)\\|delete-backward")

(defun aimai--before-command ()
  "Accept the conversion on any other command, unless that command takes it back."
  (unless (and (symbolp this-command) (get this-command 'aimai-action))
    (aimai--end (not (aimai--named-p this-command (concat "undo\\|" aimai--erasing))))))

(defvar aimai--passing nil
  "Non-nil while a key's usual meaning is looked up.")

(defun aimai--usual-command (keys)
  "What KEYS would run without `aimai-mode'."
  (let ((aimai--passing t))
    (key-binding keys t)))

(defun aimai--pass-key-on ()
  "Run the usual command of the key that was pressed, for which Sekka has no use."
  (let* ((keys (this-single-command-keys))
         (usual (and (eq (key-binding keys) this-command) (aimai--usual-command keys))))
    (unless (and (commandp usual) (not (eq usual this-command)))
      (user-error "aimai: nothing to %s here" (get this-command 'aimai-action)))
    (aimai--end t)
    (setq this-command usual)
    (call-interactively usual)))

(defun aimai--continue (params)
  "Send PARAMS during a conversion.  Return whether they applied."
  (let ((output (aimai--press params)))
    (aimai--draw output)
    (or (alist-get 'consumed output) (not aimai--current))))

(defun aimai--perform (action)
  "Have the session perform ACTION.  Return whether it applied."
  (if aimai--current (aimai--continue `((action . ,action))) (aimai--begin action)))

;;;; Commands

(defun aimai--command-of (action)
  "The command for the session's ACTION, or nil if Emacs does not bind it."
  (pcase action
    ;; Letters always go straight into the buffer, so there is no direct mode.
    ((or "toggle_direct" "leave_direct") nil)
    ;; No letters are ever pending, and only then do these pairs differ.
    ("revert" 'aimai-cancel)
    ("undo_commit" 'aimai-reconvert)
    (_ (intern (concat "aimai-" (replace-regexp-in-string "_" "-" action))))))

(pcase-dolist (`(,action . ,documentation)
               '(("convert" . "Convert the romaji before point, or go on to the next candidate.")
                 ("next" . "Go on to the next candidate.")
                 ("previous" . "Go back to the previous candidate.")
                 ("next_page" . "Show the next page of candidates.")
                 ("previous_page" . "Show the previous page of candidates.")
                 ("next_segment" . "Choose the next segment.")
                 ("previous_segment" . "Choose the previous segment.")
                 ("lengthen" . "Lengthen the segment by a syllable.")
                 ("shorten" . "Shorten the segment by a syllable.")
                 ("hiragana" . "Convert the romaji, or the chosen segment, to hiragana.")
                 ("katakana" . "Convert the romaji, or the chosen segment, to katakana.")
                 ("complete" . "List the longer words that begin with the romaji before point.")
                 ("next_completion" . "During a conversion, list longer words or select the next one.")
                 ("accept" . "Accept the conversion.")
                 ("backspace" . "Put the romaji back, without its last letter.")
                 ("forget" . "Forget that the segment's word was registered or chosen.")
                 ("hide" . "Never offer the segment's word again.")))
  (defalias (aimai--command-of action)
    (lambda () (interactive) (or (aimai--perform action) (aimai--pass-key-on)))
    documentation)
  (put (aimai--command-of action) 'aimai-action action))

(dolist (action '("pick" "cancel" "register"))
  (put (aimai--command-of action) 'aimai-action action))

(defun aimai-pick ()
  "Choose the candidate whose number was typed."
  (interactive)
  (or (and aimai--current (aimai--continue `((pick . ,(- last-command-event ?1)))))
      (aimai--pass-key-on)))

(defun aimai-cancel ()
  "Put the romaji back."
  (interactive)
  (when aimai--current
    (aimai--replace (aimai--conversion-original aimai--current))
    (aimai--end nil)))

(defun aimai-reconvert ()
  "Take back the last conversion, with what it taught, and convert it again."
  (interactive)
  (let ((end (aimai--last-commit-end))
        (start (point)))
    (when end (goto-char end))
    (unless (and end (aimai--begin "reconvert"))
      (goto-char start)
      (user-error "aimai: there is no conversion to take back"))
    (setf (aimai--conversion-original aimai--current) (aimai--commit-original aimai--last-commit))
    (setq aimai--last-commit nil)))

(defun aimai--read-entry (&optional initial)
  "Read a reading, which starts as INITIAL, and its word."
  (let* ((enable-recursive-minibuffers t)
         (read (lambda (prompt initial)
                 (minibuffer-with-setup-hook 'aimai-mode (read-string prompt initial))))
         (reading (funcall read "Reading (* before okurigana): " initial)))
    `((reading . ,reading) (word . ,(funcall read (format "Word for %s: " reading) nil)))))

(defun aimai--register-for (reading)
  "Ask for the word of the conversion's READING.
If none comes, put the romaji back."
  (let (output)
    (unwind-protect
        (let ((entry (aimai--read-entry reading)))
          (setq output (aimai--call "enter_word" (cons (aimai--session) entry))))
      (if (and aimai--current (equal (alist-get 'registering output) ""))
          (aimai--draw output)
        (aimai-cancel)
        (when output (aimai--report output))))))

(defun aimai-register ()
  "Add a word to the user dictionary.
During a conversion the input is offered as the reading, and the new
word takes its place.  A * in the reading marks the start of okurigana."
  (interactive)
  (if aimai--current
      (let ((output (aimai--press '((action . "register")))))
        (if (string-empty-p (alist-get 'registering output))
            (aimai--draw output)
          (aimai--register-for (alist-get 'registering output))))
    (let ((entry (aimai--read-entry)))
      (aimai--call "register" entry)
      (message "aimai: registered %s" (alist-get 'word entry)))))

;;;; When a key is Sekka's

(defconst aimai--romaji-end "\\(?:[]a-zA-Z0-9'>.,!?[~-]\\|\\bz/\\)\\'"
  "How romaji may end.  After anything else, no key is offered to the session.")

(defconst aimai--prose-end "[A-Z][!-~]*[:;)\"]\\'"
  "How else it may end, but not in a program, where many lines end so.")

(defun aimai--typed-matches-p (pattern)
  "Whether PATTERN matches the last letters before point, in a place that converts."
  (let ((case-fold-search nil))
    (and (not buffer-read-only)
         (not (and (minibufferp) read-hide-char)) ; a password
         (not (eql (point) (aimai--last-commit-end)))
         (string-match-p pattern (buffer-substring-no-properties
                                  (aimai--find-writable-start (max (line-beginning-position) (- (point) 40)))
                                  (point))))))

(defun aimai--just-typed-p (command)
  "Whether COMMAND typed or corrected romaji before point."
  (and (aimai--named-p command (concat "self-insert\\|" aimai--erasing))
       (aimai--typed-matches-p aimai--romaji-end)))

(defun aimai--starts-p (action key)
  "Whether KEY, a vector, should do its ACTION while nothing is being converted."
  (pcase action
    ("convert" (if (memq (aref key 0) (number-sequence ?\s ?~)) ; it also types a character
                   (and (aimai--just-typed-p last-command) (not minibuffer-completion-table))
                 (or (aimai--typed-matches-p aimai--romaji-end)
                     (and (not (derived-mode-p 'prog-mode 'conf-mode 'comint-mode)) (not (minibufferp))
                          (aimai--typed-matches-p aimai--prose-end)))))
    ("complete" (and (aimai--just-typed-p last-command)
                     (let ((usual (aimai--usual-command key))
                           (in-program (derived-mode-p 'prog-mode 'conf-mode)))
                       (if (equal key [?\t])
                           (and (aimai--typed-matches-p "[A-Z][a-z'-]+\\'") (not in-program)
                                (memq usual '(indent-for-tab-command self-insert-command)))
                         ;; In a program, M-j continues a comment on the next line.
                         (not (and in-program (aimai--named-p usual "new-\\(comment-\\)?line")))))))
    ((or "hiragana" "katakana") (and (symbolp (aref key 0)) (aimai--just-typed-p last-command)))
    ((or "reconvert" "undo_commit") (and (not aimai-private) (eql (point) (aimai--last-commit-end))))))

(defun aimai--applies-p (name action key)
  "Whether KEY, which Sekka calls NAME, should do its ACTION now."
  (cond (aimai--passing nil)
        ((not aimai--current) (aimai--starts-p action key))
        ((equal action "pick") (aimai--conversion-listed aimai--current))
        (t (not (member name aimai-emacs-keys)))))

;;;; Incremental search

(defconst aimai--isearch-actions
  '("convert" "next" "previous" "next_page" "previous_page" "next_segment" "previous_segment"
    "lengthen" "shorten" "hiragana" "katakana" "cancel" "revert" "pick"))

(defvar aimai--isearch-map (make-sparse-keymap))

(defun aimai--isearch-buffer ()
  "The buffer in which the search string is converted."
  (get-buffer-create " *aimai search*"))

(defun aimai--isearch-applies-p (name action key)
  "Whether KEY, which Sekka calls NAME, should do its ACTION to the search string."
  (with-current-buffer (aimai--isearch-buffer)
    (if aimai--current
        (aimai--applies-p name action key)
      (and (equal action "convert") (not (equal name "space"))
           (string-match-p aimai--romaji-end isearch-string)))))

(defun aimai--isearch-accept ()
  "Accept the search string's conversion on any other command."
  (unless (eq this-command 'aimai-isearch)
    (remove-hook 'pre-command-hook #'aimai--isearch-accept)
    (setq isearch-message-suffix-add nil)
    (with-current-buffer (aimai--isearch-buffer)
      (aimai--end t)
      (erase-buffer))))

(defvar aimai--keys-map (make-sparse-keymap)
  "The keys of Sekka's settings.  It is the parent of `aimai-mode-map'.")

(defun aimai-isearch ()
  "Do to the search string what the key does to text in a buffer."
  (interactive)
  (let ((aimai--echo (lambda (text) (setq isearch-message-suffix-add (concat "  " text))))
        (private aimai-private)
        converted)
    (setq isearch-message-suffix-add nil)
    (add-hook 'pre-command-hook #'aimai--isearch-accept)
    (with-current-buffer (aimai--isearch-buffer)
      (setq-local aimai-private private)
      (unless aimai--current
        (erase-buffer)
        (insert isearch-string))
      (pcase (lookup-key aimai--keys-map (this-single-command-keys))
        ('aimai-cancel (aimai-cancel))
        ('aimai-pick (aimai--continue `((pick . ,(- last-command-event ?1)))))
        (command (aimai--perform (or (get command 'aimai-action) "convert"))))
      (setq converted (buffer-substring-no-properties (point-min) (point-max))))
    ;; The search goes on from where it was before the romaji led it astray.
    (while (and (cdr isearch-cmds) (not (string-prefix-p isearch-string converted)))
      (isearch-pop-state))
    (let ((rest (string-remove-prefix isearch-string converted)))
      (isearch-process-search-string rest rest))))

(defun aimai--isearch-setup ()
  "Let the search that is starting convert."
  (add-to-list 'isearch-menu-bar-commands 'aimai-isearch) ; the commands that do not end a search
  (setq overriding-terminal-local-map
        (make-composed-keymap aimai--isearch-map overriding-terminal-local-map)))

;;;; The keys of the settings

(defconst aimai--events
  '(("space" . ?\s) ("return" . ?\r) ("tab" . ?\t) ("backspace" . ?\d)))

(defun aimai--key (name)
  "The key that Sekka calls NAME, as a vector."
  (string-match "\\`\\(\\(?:[a-z]+\\+\\)*\\)\\(.+\\)" name)
  (let* ((base (match-string 2 name))
         (modifiers (mapcar (lambda (held) (pcase held ("ctrl" 'control) ("alt" 'meta) (_ (intern held))))
                            (split-string (match-string 1 name) "\\+" t))))
    (vector (event-convert-list
             `(,@modifiers
               ,(cond ((= (length base) 1) (aref base 0))
                      ((and (or (not modifiers) (equal base "space")) (cdr (assoc base aimai--events))))
                      (t (pcase base ("pageup" 'prior) ("pagedown" 'next) (_ (intern base))))))))))

(defvar aimai--bindings nil
  "The bindings that the keymaps were made from.")

(defun aimai--bind-keys (bindings)
  "Fill the keymaps from BINDINGS, an alist of keys' names and actions."
  (unless (equal bindings aimai--bindings)
    (setq aimai--bindings bindings)
    (setcdr aimai--keys-map nil)
    (setcdr aimai--isearch-map nil)
    (pcase-dolist (`(,symbol . ,action)
                   (append (mapcar (lambda (digit) (cons (intern (string digit)) "pick")) "123456789")
                           bindings))
      (let* ((name (symbol-name symbol))
             (key (aimai--key name))
             (bind (lambda (map command applies)
                     (define-key map key
                       `(menu-item "" ,command
                                   :filter ,(lambda (found) (and (funcall applies name action key) found)))))))
        (when-let* ((command (aimai--command-of action)))
          (funcall bind aimai--keys-map command #'aimai--applies-p))
        (when (member action aimai--isearch-actions)
          (funcall bind aimai--isearch-map 'aimai-isearch #'aimai--isearch-applies-p))))))

(defun aimai--ask-for-keys ()
  "Ask the server for the keys in force, without waiting for them."
  (aimai--send "bindings" (list (aimai--session)) #'aimai--bind-keys))

(unless aimai--bindings                 ; until the server has answered
  (aimai--bind-keys '((ctrl+j . "convert") (alt+j . "complete"))))

;;;; The preview

(defvar aimai--preview nil
  "The overlay for the preview that was asked for last.")

(defun aimai--hide-preview ()
  "Remove the preview, and ignore one that is on its way."
  (when aimai--preview
    (delete-overlay aimai--preview)
    (setq aimai--preview nil)))

(defun aimai--ask-for-preview ()
  "After romaji was typed, show what it would become.  Typing never waits for that."
  (when (and aimai-preview (not aimai-private) (not aimai--current) (aimai--just-typed-p this-command)
             (process-live-p aimai--process) (process-get aimai--process 'answered)
             (< (length (process-get aimai--process 'callbacks)) 50))
    (aimai--hide-preview)
    (let ((overlay (setq aimai--preview (make-overlay (point) (point)))))
      (aimai--send
       "press" (aimai--press-params (aimai--surroundings))
       (lambda (output)
         (let-alist output
           (unless (equal .preview .preedit)
             (overlay-put overlay 'after-string
                          (propertize (concat " " .preview (and .guess "?"))
                                      'face 'aimai-preview 'cursor t)))))))))

;;;; The mode

(defvar aimai-mode-map
  (let ((map (make-sparse-keymap)))
    (set-keymap-parent map aimai--keys-map)
    map)
  "Keys of your own, which come before those of Sekka's settings.")

(defvar aimai--early-start nil
  "The timer that starts the server, whose settings may name other keys than C-j.")

;;;###autoload
(define-minor-mode aimai-mode
  "Type romaji, then convert it with C-j.
During a conversion, C-j and C-p walk the candidates, the arrows choose
a segment and with Shift resize it, C-u gives hiragana, C-k katakana,
C-r registers a word, and C-g puts the romaji back.  Any other key
accepts the conversion, and C-M-j then takes it back.  The command
\"sekka settings\" lists all keys."
  :lighter " 曖"
  (pcase-dolist (`(,hook . ,function) '((pre-command-hook . aimai--hide-preview)
                                        (post-command-hook . aimai--ask-for-preview)
                                        (isearch-mode-hook . aimai--isearch-setup)
                                        (kill-buffer-hook . aimai--end-private-session)))
    (if aimai-mode (add-hook hook function nil t) (remove-hook hook function t)))
  (if (not aimai-mode)
      (aimai--end nil)
    (add-hook 'minibuffer-setup-hook #'aimai--minibuffer-setup)
    (unless aimai--early-start
      (setq aimai--early-start
            (run-with-idle-timer 0 nil (lambda () (ignore-errors (aimai--ask-for-keys))))))))

(defun aimai--minibuffer-setup ()
  "Convert in a minibuffer that is entered from a buffer that does."
  (let ((origin (window-buffer (minibuffer-selected-window))))
    (when (buffer-local-value 'aimai-mode origin)
      (setq-local aimai-private (buffer-local-value 'aimai-private origin))
      (aimai-mode))))

;;;###autoload
(define-globalized-minor-mode global-aimai-mode aimai-mode aimai-mode)

(provide 'aimai)
;;; aimai.el ends here
